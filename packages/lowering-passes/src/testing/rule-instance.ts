/** Random code that a rule's pattern matches, and the values of both sides on the opcode table. */
import type { Bits, BitSize, NumberClass } from '@tepui/core';
import { alu, Builder, decodeFloat, defineIntrinsic, encodeFloat, encodeInt, Shader } from '@tepui/nir';
import type { AluInstr, AluOp, Value } from '@tepui/nir';
import { evaluateChannel, ownBitSize } from '@tepui/nir/unstable';
import { Matcher } from '../opt/algebraic/matcher.js';
import type { Rule, Term } from '../opt/algebraic/rule.js';

/** Builds a value that a predicate may accept, from a value `x` of which nothing is known. */
export type Sample = (b: Builder, x: Value) => Value;

/** What instances are drawn from. */
export interface Supply {
  readonly floats: readonly number[];
  readonly samples: readonly Sample[];
  readonly fastMath: boolean;
  readonly pick: <T>(choices: readonly T[]) => T;
}

const unknown = defineIntrinsic('unknown', { result: [1, 0], effect: 'pure' });
// prettier-ignore
const integers = [0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 255, -1, -2, -8, 2 ** 31 - 1, -(2 ** 31), 123456789];
/** For a predicate that no ordinary number passes. */
const extremeFloats = [60000, 1e-5, 3e38, 1e-40];

const integerSamples: Sample[] = [1, 1, 8, 16, 24, 29, 29, 31].map((count) => (b, x) => b.ushr(x, b.int(count)));
const floatSamples: Sample[] = [
  (b, x) => b.fmul(x, x),
  (b, x) => b.fmin(x, b.float(0.75, x.bitSize)),
  (b, x) => b.fmul(b.fsat(x), b.ffract(x)),
  (b, x) => b.fmax(x, b.float(-2, x.bitSize)),
];
const attemptsAtPredicate = 24;

/** The only opcodes whose own size may be one bit. */
const logic: readonly AluOp[] = [alu.inot, alu.iand, alu.ior, alu.ixor, alu.bcsel, alu.ieq, alu.ine];

function existsAt(op: AluOp, bitSize: BitSize): boolean {
  if (bitSize === 1 && op.sizingSource >= 0 && !logic.includes(op)) return false;
  return op.sources.every(({ type, bitSize: fixed }) => {
    const size = fixed || bitSize;
    return type === 'float' ? size >= 16 : size < 64 || op.wide !== undefined || op.regroupsBits === true;
  });
}

/** The numbers of the variables that either side takes for floats. */
function floatVariables({ pattern, replacement }: Rule): Set<number> {
  const found = new Set<number>();
  const visit = ({ kind, value, op, operands }: Term, type?: NumberClass): void => {
    if (kind === 'variable' && type === 'float') found.add(value);
    operands.forEach((operand, i) => visit(operand, op === alu.bcsel && i > 0 ? type : op?.sources[i].type));
  };
  visit(pattern);
  visit(replacement);
  return found;
}

export function givesFloat(rule: Rule): boolean {
  const floats = floatVariables(rule);
  const isFloat = ({ kind, value, op, operands }: Term): boolean => {
    if (op) return op === alu.bcsel ? operands.slice(1).some(isFloat) : op.result.type === 'float';
    return kind === 'float' || (kind === 'variable' && floats.has(value));
  };
  return isFloat(rule.pattern) || (rule.pattern.op === alu.bcsel && isFloat(rule.replacement));
}

export class RuleInstance {
  /** The floats that the variables stand for, and every float that an operation of the pattern was given. */
  readonly floatInputs: number[] = [];
  readonly met: number[] = [];
  readonly root: Value;
  private readonly b: Builder;
  private readonly floats: Set<number>;
  private readonly inputs = new Map<Value, Bits>();
  private readonly variables: (Value | undefined)[] = [];

  /** `bitSize` is for whatever the rule leaves open. */
  constructor(
    private readonly rule: Rule,
    private readonly bitSize: BitSize,
    private readonly supply: Supply,
  ) {
    this.b = new Builder(new Shader('compute', { api: 'vulkan', fastMath: supply.fastMath }).entry);
    this.floats = floatVariables(rule);
    this.root = this.build(rule.pattern, bitSize);
  }

  /** What the rule makes of it, if it matches. */
  rewrite(): Value | undefined {
    const { rule, root } = this;
    const matcher = new Matcher(() => true);
    if (root.kind !== 'alu' || !matcher.matches(rule, root)) return undefined;
    return matcher.build(this.b, rule.replacement, root.bitSize);
  }

  /** Nothing, if an operation does not exist at the sizes that it is given. */
  evaluate(value: Value, met: number[] = []): Bits | undefined {
    if (value.kind !== 'alu') return value.kind === 'const' ? value.data[0] : this.inputs.get(value);
    const own = ownBitSize(value);
    if (!existsAt(value.op, own)) return undefined;
    const operands: Bits[] = [];
    for (const [i, { type, bitSize }] of value.op.sources.entries()) {
      const source = value.src(i);
      const bits = source.bitSize === (bitSize || own) ? this.evaluate(source, met) : undefined;
      if (bits === undefined) return undefined;
      if (type === 'float') met.push(decodeFloat(bits, source.bitSize));
      operands.push(bits);
    }
    return evaluateChannel(value.op, own, operands);
  }

  /** Such as `a = 1.5, b = 3`. */
  describe(): string {
    const values = this.variables.map((value, i) => {
      const bits = (value && this.evaluate(value)) ?? 0;
      return `${this.rule.variables[i]} = ${value && this.floats.has(i) ? decodeFloat(bits, value.bitSize) : bits}`;
    });
    return values.join(', ');
  }

  /** Unlike the builder's own methods, it folds nothing. */
  private build(term: Term, size: BitSize): Value {
    const { b } = this;
    const { op, value } = term;
    const own = (term.bitSize as BitSize | 0) || (op?.result.bitSize ? this.bitSize : size);
    if (term.kind === 'variable') return (this.variables[value] ??= this.variable(term, own));
    if (!op) return term.kind === 'float' && own >= 16 ? b.float(value, own) : b.int(Math.trunc(value), own);
    const instr: AluInstr = b.startAlu(op, 1);
    term.operands.forEach((operand, i) => instr.setSrc(i, this.build(operand, op.sources[i].bitSize || own), 0));
    instr.bitSize = op.result.bitSize || instr.src(op.sizingSource).bitSize;
    return b.insert(instr);
  }

  /** Draws until the variable's predicates pass. One that takes a second variable is left to the matcher. */
  private variable(term: Term, size: BitSize): Value {
    const { b, supply } = this;
    const isFloat = this.floats.has(term.value) && size >= 16;
    const conditions = this.rule.conditions.filter(({ variable }) => variable === term.value);
    const samples = [...supply.samples, ...(isFloat ? floatSamples : integerSamples), (_: Builder, x: Value) => x];
    for (let attempt = 1; ; attempt++) {
      const pool = attempt > attemptsAtPredicate / 2 && term.isConstant ? extremeFloats : supply.floats;
      const bits = isFloat ? encodeFloat(supply.pick(pool), size) : encodeInt(supply.pick(integers), size);
      const input = term.isConstant ? b.constant([bits], size) : b.intrinsic(unknown, [], undefined, 1, size);
      this.inputs.set(input, bits);
      const value = conditions.length > 0 && !term.isConstant ? supply.pick(samples)(b, input) : input;
      const passes = conditions.every(({ predicate, other }) => other >= 0 || predicate(value, 0, 0));
      if (!passes && attempt < attemptsAtPredicate) continue;
      if (isFloat && !term.isConstant) this.floatInputs.push(decodeFloat(bits, size));
      return value;
    }
  }
}
