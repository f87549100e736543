/** Bounds on floats, from a look at the few instructions before them. */
import { chaseChannel, decodeFloat, swizzleChannel, type AluInstr, type AluName, type Value } from '@tepui/nir';

const maxDepth = 5;

/** NaN lies in every range, and -0 counts as 0. */
export interface FloatRange {
  readonly low: number;
  readonly high: number;
}

const range = (low: number, high: number): FloatRange => ({ low, high });
const anyFloat = range(-Infinity, Infinity);
const notNegative = range(0, Infinity);
const unit = range(0, 1);

type FloatRule = (source: (index: number) => FloatRange, instr: AluInstr, channel: number) => FloatRange;

function product(source: (index: number) => FloatRange, instr: AluInstr, channel: number): FloatRange {
  const [first, second] = [0, 1].map((i) => swizzleChannel(instr.swizzle(i), channel));
  if (instr.src(0) === instr.src(1) && first === second) return notNegative;
  const a = source(0);
  const b = a.low >= 0 ? source(1) : anyFloat;
  return b.low < 0 ? anyFloat : a.high <= 1 && b.high <= 1 ? unit : notNegative;
}

function hull(a: FloatRange, b: FloatRange): FloatRange {
  return range(Math.min(a.low, b.low), Math.max(a.high, b.high));
}

const keepsSign: FloatRule = (source) => (source(0).low >= 0 ? notNegative : anyFloat);

/** `fmin` and `fmax` pass over a NaN, so only a constant, which is none, bounds them on its own. */
function extreme(pick: (a: number, b: number) => number): FloatRule {
  return (source, instr) => {
    const [a, b] = [source(0), source(1)];
    const bound = instr.src(0).kind === 'const' ? a : instr.src(1).kind === 'const' ? b : undefined;
    return bound ? hull(range(pick(a.low, b.low), pick(a.high, b.high)), bound) : hull(a, b);
  };
}

// prettier-ignore
const floatRules: Readonly<Partial<Record<string, FloatRule>>> = {
  fsat: () => unit, ffract: () => unit, b2f32: () => unit,
  fabs: () => notNegative, fsqrt: () => notNegative, fexp2: () => notNegative, u2f32: () => notNegative,
  fsin: () => range(-1, 1), fcos: () => range(-1, 1),
  ffloor: keepsSign, fceil: keepsSign,
  fmul: product,
  fadd: (source) => (source(0).low >= 0 && source(1).low >= 0 ? notNegative : anyFloat),
  fmin: extreme(Math.min), fmax: extreme(Math.max),
  bcsel: (source) => hull(source(1), source(2)),
} satisfies Partial<Record<AluName, FloatRule>>;

export function floatRange(start: Value, startChannel: number, depth = 0): FloatRange {
  const { value, channel } = chaseChannel(start, startChannel);
  if (value.kind === 'const') {
    const number = decodeFloat(value.data[channel], value.bitSize);
    return Number.isNaN(number) ? anyFloat : range(number, number);
  }
  if (value.kind !== 'alu' || depth === maxDepth) return anyFloat;
  const source = (i: number) => floatRange(value.src(i), swizzleChannel(value.swizzle(i), channel), depth + 1);
  return floatRules[value.op.name]?.(source, value, channel) ?? anyFloat;
}
