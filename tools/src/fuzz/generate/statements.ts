import { isNumeric, numericType, typeName, type Type } from '@tepui/core';
import type { Expressions, Place } from './expressions.js';
import { times, type Random } from '../random.js';
import type { Traits } from './traits.js';
import { allBases, scalarsOf, type Types } from './types.js';

/** Any statement can be deleted, and what still compiles then still has a defined result. */
export interface Statement {
  readonly text: string;
  readonly body?: readonly Statement[];
  /** What closes `body`. */
  readonly end?: string;
}

interface Signature {
  readonly name: string;
  readonly result: Type;
  readonly value: Type;
  readonly reference: Type;
}

/** Where a statement stands. */
export interface Context {
  readonly depth: number;
  readonly jumps: readonly ('break' | 'continue' | 'discard')[];
  /** The type that a `return` takes. `main` has none, so that every invocation reaches its barriers. */
  readonly result?: Type;
}

/** Each is the only operation on its cell of `totals`, so that the order of invocations does not matter. */
export const commutativeAtomics = ['Add', 'Min', 'Max', 'And', 'Or', 'Xor'];

const [int, uint, float, bool] = allBases.map((base) => numericType(base));

export class Statements {
  readonly extraSimple: (() => Statement)[] = [];
  readonly extraCompound: ((context: Context) => Statement)[] = [];
  private readonly functions: Signature[] = [];
  private nameCount = 0;

  constructor(
    private readonly random: Random,
    private readonly traits: Traits,
    private readonly types: Types,
    private readonly expressions: Expressions,
  ) {}

  /** Defines a function, which later statements may call. */
  define(): Statement {
    const { random, expressions, traits } = this;
    const name = `f${this.functions.length}`;
    const [result, value, reference] = times(3, () => this.types.any(allBases, Math.min(traits.typeDepth, 1)));
    expressions.places.push({ text: 'a', type: value, writable: true }, { text: 'b', type: reference, writable: true });
    const context = { depth: traits.nesting - 1, jumps: [], result };
    const body = this.scoped(() => times(random.between(1, traits.blockLength + 1), () => this.any(context)));
    const end = `  return ${expressions.of(result)};\n}`;
    expressions.places.splice(-2);
    this.functions.push({ name, result, value, reference });
    return { text: `${typeName(result)} ${name}(${typeName(value)} a, inout ${typeName(reference)} b) {`, body, end };
  }

  /** Values that are all live at once: each is needed for the next, and again at the end of the scope. */
  pressure(): Statement[] {
    return times(this.traits.liveValues, (i) => this.declare(int, `hash = (hash >> 3) + given[${i % 4}] * ${i + 2}`));
  }

  /** Builds statements in a scope of their own, at whose end its variables are observed. */
  scoped(build: () => Statement[]): Statement[] {
    const { expressions } = this;
    const outer = expressions.places.length;
    const statements = build();
    return [...statements, ...expressions.places.splice(outer).map((place) => this.observe(place))];
  }

  declare(type: Type, value = this.expressions.of(type)): Statement {
    const text = `v${this.nameCount++}`;
    this.expressions.places.push({ text, type, writable: true });
    return { text: `${typeName(type)} ${text} = ${value};` };
  }

  any(context: Context): Statement {
    const { random, traits } = this;
    const simple = [
      () => this.declare(this.types.any(allBases, traits.typeDepth)),
      () => this.declare(random.pick([int, uint, float])),
      () => this.assign(),
      () => this.assign(),
      () => this.observe({ text: this.expressions.of(random.pick([int, uint, float])), type: int }),
      () => (traits.atomics ? this.atomic() : random.chance(0.2) ? this.twoResults() : this.assign()),
      () => this.call(context),
      () => this.conditionalJump(context),
      ...this.extraSimple,
    ];
    const compound = [
      () => this.branch(context),
      () => this.branch(context),
      () => this.loop(context),
      () => this.loop(context),
      () => this.switch(context),
      ...this.extraCompound.map((make) => () => make(context)),
    ];
    return random.pick(context.depth > 0 && random.chance(traits.branchiness) ? compound : simple)();
  }

  block(context: Context, ...jumps: Context['jumps']): Statement[] {
    const inner = { ...context, depth: context.depth - 1, jumps: [...context.jumps, ...jumps] };
    return this.scoped(() => times(this.random.between(1, this.traits.blockLength), () => this.any(inner)));
  }

  observe({ text, type }: Place): Statement {
    const scalars = scalarsOf(text, type);
    const chosen = scalars.length > 4 ? times(4, () => this.random.pick(scalars)) : scalars;
    return { text: `hash = ${chosen.reduce((hash, scalar) => `(${hash} * 31 + int(${scalar}))`, 'hash')};` };
  }

  assign(root = this.random.pick(this.expressions.places.filter(({ writable }) => writable))): Statement {
    const { random, expressions } = this;
    let { text, type } = expressions.partOf(root, () => true, 1);
    if (type.kind === 'vector' && random.chance(0.5)) {
      const count = random.between(1, type.rows);
      [text, type] = [`${text}.${expressions.swizzle(type.rows, count)}`, numericType(type.base, count)];
    }
    const isInteger = isNumeric(type) && (type.class === 'int' || type.class === 'uint');
    return { text: `${text} ${isInteger ? random.pick(['=', '+=', '^=', '-=', '*=']) : '='} ${expressions.of(type)};` };
  }

  private atomic(): Statement {
    const { random, expressions } = this;
    const cell = random.below(commutativeAtomics.length);
    if (random.chance(0.5)) {
      const [memory, type] = this.traits.shared && random.chance(0.7) ? ['sharedTotals', uint] : ['totals', int];
      return { text: `atomic${commutativeAtomics[cell]}(${memory}[${cell}], ${expressions.of(type)});` };
    }
    const operation = random.pick([...commutativeAtomics, 'Exchange', 'CompSwap']);
    const operands = times(operation === 'CompSwap' ? 2 : 1, () => expressions.of(uint, 1));
    return this.declare(uint, `atomic${operation}(ownCells[lane], ${operands.join(', ')})`);
  }

  private twoResults(): Statement {
    const { random, expressions } = this;
    const [name, type] = random.pick([
      ['uaddCarry', uint],
      ['usubBorrow', uint],
      ['umulExtended', uint],
      ['imulExtended', int],
    ] as const);
    const operands = times(2, () => expressions.of(type, 1)).join(', ');
    const declarations = times(2, () => this.declare(type, `${typeName(type)}(0)`).text).join(' ');
    const [first, second] = expressions.places.slice(-2).map(({ text }) => text);
    const call = name.endsWith('Extended')
      ? `${name}(${operands}, ${first}, ${second})`
      : `${first} = ${name}(${operands}, ${second})`;
    return { text: `${declarations} ${call};` };
  }

  /** A function calls others only outside its loops, which bounds the time that a program takes. */
  private call({ result, jumps }: Context): Statement {
    if (this.functions.length === 0 || (result && jumps.length > 0)) return this.assign();
    const callee = this.random.pick(this.functions);
    const declaration = this.declare(callee.reference);
    const argument = this.expressions.places.at(-1)?.text ?? '';
    const call = this.declare(callee.result, `${callee.name}(${this.expressions.of(callee.value)}, ${argument})`);
    return { text: `${declaration.text} ${call.text}` };
  }

  private jump({ jumps, result }: Context): Statement[] {
    const choices = [...jumps, ...(result ? [`return ${this.expressions.of(result, 1)}`] : [])];
    return choices.length > 0 ? [{ text: `${this.random.pick(choices)};` }] : [];
  }

  private conditionalJump(context: Context): Statement {
    const body = this.jump(context);
    return body.length > 0 ? { text: `if (${this.expressions.of(bool)}) {`, body, end: '}' } : this.assign();
  }

  private branch(context: Context): Statement {
    const { random } = this;
    const arm = (): Statement[] => [...this.block(context), ...(random.chance(0.2) ? this.jump(context) : [])];
    const text = `if (${this.expressions.of(bool)}) {`;
    return { text, body: [...arm(), ...(random.chance(0.5) ? [{ text: '} else {', body: arm() }] : [])], end: '}' };
  }

  /** `useCounter` makes a statement that follows the loop, and sees how far its counter got. */
  loop(context: Context, useCounter?: (counter: string) => string): Statement {
    const { random, expressions } = this;
    const i = `i${this.nameCount++}`;
    const bound = random.chance(0.5) ? random.between(1, 4) : `(${expressions.of(int, 1)} & 3) + ${random.below(2)}`;
    const afterwards = useCounter?.(i) ?? `hash += ${i};`;
    const lasting = [
      [`{ int ${i} = 0; do {`, `} while (++${i} < ${bound}); ${afterwards} }`],
      [`{ int ${i} = 0; while (true) { if (${i}++ >= ${bound}) break;`, `} ${afterwards} }`],
    ];
    const scoped = [
      [`for (int ${i} = 0; ${i} < ${bound}; ${i}++) {`, '}'],
      [`for (int ${i} = 1; ${i} <= ${bound}; ${i} += 2) {`, '}'],
      [`for (int ${i} = ${bound}; ${i} > 0; ${i}--) {`, '}'],
    ];
    const [text, end] = random.pick(useCounter ? lasting : [...scoped, ...lasting]);
    expressions.places.push({ text: i, type: int, uniform: typeof bound === 'number' });
    const body = this.block(context, 'break', 'continue');
    expressions.places.pop();
    return { text, body, end };
  }

  private switch(context: Context): Statement {
    const { random } = this;
    const unused = ['case 0', 'case 1', 'case 2', 'case 3: case 5', 'default'];
    const text = `switch (${this.expressions.of(int)} & 7) {`;
    const body = times(random.between(1, this.traits.blockLength + 1), () => ({
      text: `${unused.splice(random.below(unused.length), 1)[0]}: {`,
      body: this.block(context, 'break'),
      end: random.chance(0.7) ? '} break;' : '}',
    }));
    return { text, body, end: '}' };
  }
}
