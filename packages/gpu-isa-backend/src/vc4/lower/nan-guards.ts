/**
 * The QPU compares floats by sign and magnitude alone, so a NaN ranks beyond the infinity of its sign. A comparison
 * with a NaN must be false, though, and `min` and `max` must give the other operand. Both follow if a NaN is first
 * given the sign that makes it lose: in `a < b`, a NaN in `a` must rank highest and one in `b` lowest.
 *
 * Few operands need that. The QPU's arithmetic gives an infinity where IEEE's gives a NaN, so a NaN is either an input
 * or the root or logarithm of a negative number, which `vc4-lower-alu` makes one.
 */
import { alu, constantUint, FloatControls, forEachInstr, is, isVec, uses } from '@tepui/nir';
import type { AluInstr, AluOp, Channel, Instr, NirFunction, Shader, Uses, Value } from '@tepui/nir';
import { infinityBits, isNan, loadColor, loadInput, operandOf, sample } from './ops.js';

export const lowestNan = 0xffffffff;
const highestNan = 0x7fffffff;
const keepsNan = FloatControls.exact | FloatControls.preserveNan;

/** What takes the place of a NaN in each operand. */
const standIns = new Map<AluOp, readonly number[]>([
  [alu.flt, [highestNan, lowestNan]],
  [alu.fge, [lowestNan, highestNan]],
  [alu.feq, [lowestNan, highestNan]],
  [alu.fneu, [lowestNan, highestNan]],
  [alu.fmin, [highestNan, highestNan]],
  [alu.fmax, [lowestNan, lowestNan]],
]);

// prettier-ignore
const neverNan: readonly unknown[] = [
  alu.fadd, alu.fsub, alu.fmul, alu.frcp, alu.fexp2, alu.fsin, alu.fcos, alu.i2f32, alu.u2f32, alu.b2f32, sample,
  loadColor,
];
const copies: readonly unknown[] = [alu.mov, alu.bcsel, alu.fneg, alu.fabs, alu.ffloor, alu.ftrunc, alu.fround_even];
const choosesNumber = ({ op }: Instr) => op === alu.fmin || op === alu.fmax;
const passesNanOn = (instr: Instr) =>
  instr.kind === 'phi' || copies.includes(instr.op) || (instr.kind === 'alu' && isVec(instr.op));
const needsPositive: readonly unknown[] = [alu.fsqrt, alu.frsq, alu.flog2];

const constantOf = ({ value, channel }: Channel) => constantUint(value, channel);

/** What the instructions of a scalar shader need on account of NaNs. It is worked out before any is rewritten. */
export class NanGuards {
  /** For each operand that may be a NaN, what then takes its place. */
  readonly standIns = new Map<Instr, readonly (number | undefined)[]>();
  /** The roots and logarithms that may meet a negative number. */
  readonly partial = new Set<Instr>();
  private readonly nans = new Set<Value>();
  private readonly notNegative = new Set<Value>();

  constructor({ functions }: Shader) {
    for (const fn of functions) this.survey(fn);
  }

  private survey(fn: NirFunction): void {
    this.nans.clear();
    const caring: AluInstr[] = [];
    forEachInstr(fn, (instr) => {
      if (instr.kind === 'alu' && this.cannotBeNegative(instr)) this.notNegative.add(instr);
      if (instr.kind === 'alu' && (!fn.shader.info.fastMath || instr.controls & keepsNan)) {
        if (standIns.has(instr.op)) caring.push(instr);
        if (needsPositive.includes(instr.op) && !this.isNotNegative(operandOf(instr, 0))) this.partial.add(instr);
      }
      if (this.isOrigin(instr)) this.nans.add(instr);
    });
    if (caring.length > 0) this.spread(uses(fn));
    for (const instr of caring) {
      const needed = standIns.get(instr.op)?.map((standIn, i) => this.guard(operandOf(instr, i), standIn));
      if (needed?.some((standIn) => standIn !== undefined)) this.standIns.set(instr, needed);
    }
  }

  private isOrigin(instr: Instr): boolean {
    if (instr.bitSize !== 32 || instr.kind === 'undef') return false;
    if (instr.kind === 'const') return instr.data.some((bits) => (Number(bits) & highestNan) > infinityBits);
    if (is(instr, loadInput)) return instr.data.flat;
    if (needsPositive.includes(instr.op)) return this.partial.has(instr);
    return !neverNan.includes(instr.op) && !passesNanOn(instr) && !choosesNumber(instr);
  }

  private spread(users: Uses): void {
    // The set grows while it is walked.
    for (const value of this.nans) {
      for (const user of users.of(value)) {
        if (user.kind === 'if') continue;
        const passes = choosesNumber(user) ? user.sources().every((it) => this.nans.has(it)) : passesNanOn(user);
        if (passes) this.nans.add(user);
      }
    }
  }

  /** `standIn`, unless the operand is no NaN, or an earlier run of the pass has seen to it. */
  private guard(operand: Channel, standIn: number): number | undefined {
    const { value } = operand;
    const isReplaced = value.op === alu.bcsel && value.src(0).op === isNan;
    const present = isReplaced ? constantUint(value.src(1)) : constantOf(operand);
    return this.nans.has(value) && present !== standIn ? standIn : undefined;
  }

  private isNotNegative(operand: Channel): boolean {
    const { value } = operand;
    const isByte = value.op === sample || value.op === loadColor;
    return isByte || this.notNegative.has(value) || (constantOf(operand) ?? lowestNan) <= infinityBits;
  }

  private cannotBeNegative(instr: AluInstr): boolean {
    const { op } = instr;
    if (op === alu.fabs || op === alu.fexp2) return true;
    if (op === alu.fsqrt || op === alu.frsq || op === alu.frcp) return this.isNotNegative(operandOf(instr, 0));
    if (op !== alu.fadd && op !== alu.fmul && op !== alu.fmin && op !== alu.fmax) return false;
    const [x, y] = [operandOf(instr, 0), operandOf(instr, 1)];
    if (op === alu.fmax) return this.isNotNegative(x) || this.isNotNegative(y);
    const isSquare = op === alu.fmul && x.value === y.value && x.channel === y.channel;
    return isSquare || (this.isNotNegative(x) && this.isNotNegative(y));
  }
}
