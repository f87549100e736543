import { arrayType, numericType } from '@tepui/core';
import { times, type Random } from '../random.js';
import { Expressions, type Place } from './expressions.js';
import type { Feature, Site } from './features/feature.js';
import { Statements, type Context, type Statement } from './statements.js';
import type { Traits } from './traits.js';
import { allBases, Types } from './types.js';

const [int, uint, float, bool] = allBases.map((base) => numericType(base));
export const inputCount = 32;

/** Scalars of each type, from the four words of `vector`. */
export function scalarsIn(vector: string, uniform: boolean): Place[] {
  return [
    { text: `${vector}.x`, type: int, uniform },
    { text: `uint(${vector}.y)`, type: uint, uniform },
    { text: `uint(${vector}.z)`, type: uint, uniform },
    { text: `float((${vector}.w & 127) - 64)`, type: float, uniform },
    { text: `float(${vector}.z & 15)`, type: float, uniform },
    { text: `(${vector}.x < ${vector}.w)`, type: bool, uniform },
  ];
}

/** One shader in the making. Each invocation starts from its own `given`, and folds all that it computes into `hash`. */
export class ShaderWriter implements Site {
  readonly types: Types;
  readonly expressions: Expressions;
  readonly statements: Statements;
  private readonly features: Feature[] = [];

  constructor(
    readonly random: Random,
    readonly traits: Traits,
    readonly stage: Site['stage'],
  ) {
    this.types = new Types(random);
    this.expressions = new Expressions(random, traits);
    this.statements = new Statements(random, traits, this.types, this.expressions);
    this.expressions.places.push(
      { text: 'inputs', type: arrayType(numericType('int', 4), inputCount), uniform: true },
      ...scalarsIn('inputs[0]', true),
      ...scalarsIn('given', false),
      { text: 'given', type: numericType('int', 4), writable: true },
    );
  }

  use(feature: Feature): void {
    const { forms, statement, compound } = feature;
    this.features.push(feature);
    if (forms) this.expressions.extraForms.push(forms);
    if (statement) this.statements.extraSimple.push(statement);
    if (compound) this.statements.extraCompound.push(compound);
  }

  /** The functions, then `main`. `between` may put a statement of its own after each of `main`'s. */
  code(start: string, end: string, jumps: Context['jumps'], between = (): Statement[] => []): Statement[] {
    const { random, traits, statements, features } = this;
    const functions = times(traits.functions, () => statements.define());
    const required = features.flatMap(({ statement, compound, steps = [] }) => [
      ...steps,
      ...(statement ? [statement] : []),
      ...(compound ? [() => compound({ depth: 1, jumps })] : []),
    ]);
    const count = random.between(Math.ceil(traits.statements / 2), traits.statements);
    const makers = times(count, () => () => statements.any({ depth: traits.nesting, jumps }));
    for (const make of required) makers.splice(random.below(makers.length + 1), 0, make);
    const body = statements.scoped(() => [
      ...statements.pressure(),
      ...makers.flatMap((make) => [make(), ...between()]),
    ]);

    const lines = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n  ');
    const last = '  hash += given.x + 3 * given.y + 5 * given.z + 7 * given.w;';
    const text = lines('void main() {', start, ...features.map((feature) => feature.start));
    return [...functions, { text, body, end: `${lines(last, ...features.map((feature) => feature.end), end)}\n}` }];
  }

  /** Comes last, when all the structures and the features' functions are known. */
  header(...declarations: string[]): Statement[] {
    const extensions = ['GL_ARB_gpu_shader_int64', ...this.features.flatMap((feature) => feature.extensions ?? [])];
    const lines = [
      '#version 450',
      ...extensions.map((name) => `#extension ${name} : require`),
      ...this.types.declarations(),
      ...declarations,
      'ivec4 given; int hash = 1;',
    ];
    return [{ text: lines.join('\n') }, ...this.features.flatMap(({ globals = [] }) => globals)];
  }
}
