/** Bounds on floats, from a look at the few instructions before them. */
import { byAluOp, chaseChannel, decodeFloat, swizzleChannel, type AluInstr, type Value } from '@tepui/nir';

const maxDepth = 5;

/** The bounds say nothing of a NaN, and -0 counts as 0. */
export interface FloatRange {
  readonly low: number;
  readonly high: number;
  readonly mayBeNan: boolean;
}

const range = (low: number, high: number, mayBeNan: boolean): FloatRange => ({ low, high, mayBeNan });
const anyFloat = range(-Infinity, Infinity, true);
const unit = range(0, 1, false);
const notNegative = (mayBeNan: boolean) => range(0, Infinity, mayBeNan);

type FloatRule = (source: (index: number) => FloatRange, instr: AluInstr, channel: number) => FloatRange;

const product: FloatRule = (source, instr, channel) => {
  const [first, second] = [0, 1].map((i) => swizzleChannel(instr.swizzle(i), channel));
  const a = source(0);
  if (instr.src(0) === instr.src(1) && first === second) return notNegative(a.mayBeNan);
  const b = a.low >= 0 ? source(1) : anyFloat;
  if (b.low < 0) return anyFloat;
  // Unless both factors are bounded, the product may be zero times infinity, which is NaN.
  return a.high <= 1 && b.high <= 1 ? range(0, 1, a.mayBeNan || b.mayBeNan) : notNegative(true);
};

const sum: FloatRule = (source) => {
  const a = source(0);
  const b = a.low >= 0 ? source(1) : anyFloat;
  return b.low < 0 ? anyFloat : notNegative(a.mayBeNan || b.mayBeNan);
};

function hull(a: FloatRange, b: FloatRange): FloatRange {
  return range(Math.min(a.low, b.low), Math.max(a.high, b.high), a.mayBeNan || b.mayBeNan);
}

const keepsSign: FloatRule = (source) => {
  const { low, mayBeNan } = source(0);
  return low >= 0 ? notNegative(mayBeNan) : anyFloat;
};

const neverNegative: FloatRule = (source) => notNegative(source(0).mayBeNan);

const root: FloatRule = (source) => {
  const { low, mayBeNan } = source(0);
  return notNegative(mayBeNan || low < 0);
};

/** `fmin` and `fmax` pass over a NaN, and then give their other source as it is. */
function extreme(pick: (a: number, b: number) => number): FloatRule {
  return (source) => {
    const [a, b] = [source(0), source(1)];
    let bounds = range(pick(a.low, b.low), pick(a.high, b.high), false);
    if (a.mayBeNan) bounds = hull(bounds, b);
    if (b.mayBeNan) bounds = hull(bounds, a);
    return range(bounds.low, bounds.high, a.mayBeNan && b.mayBeNan);
  };
}

// prettier-ignore
const floatRules = byAluOp<FloatRule>({
  fsat: () => unit, b2f32: () => unit, ffract: () => range(0, 1, true),
  u2f32: () => notNegative(false), i2f32: () => range(-Infinity, Infinity, false),
  fabs: neverNegative, fexp2: neverNegative, fsqrt: root,
  fsin: () => range(-1, 1, true), fcos: () => range(-1, 1, true),
  ffloor: keepsSign, fceil: keepsSign,
  fmul: product, fadd: sum,
  fmin: extreme(Math.min), fmax: extreme(Math.max),
  bcsel: (source) => hull(source(1), source(2)),
});

export function floatRange(start: Value, startChannel: number, depth = 0): FloatRange {
  const { value, channel } = chaseChannel(start, startChannel);
  if (value.kind === 'const') {
    const number = decodeFloat(value.data[channel], value.bitSize);
    return Number.isNaN(number) ? anyFloat : range(number, number, false);
  }
  if (value.kind !== 'alu' || depth === maxDepth) return anyFloat;
  const source = (i: number) => floatRange(value.src(i), swizzleChannel(value.swizzle(i), channel), depth + 1);
  return floatRules.get(value.op)?.(source, value, channel) ?? anyFloat;
}
