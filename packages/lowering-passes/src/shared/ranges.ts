/** Bounds on values, from a look at the few instructions before them. */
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

type BoundRule = (source: (index: number) => number, constant: (index: number) => number | undefined) => number;

const allBitsOf = (bound: number) => 2 ** (32 - Math.clz32(bound)) - 1;
const eitherBits: BoundRule = (source) => allBitsOf(Math.max(source(0), source(1)));
const least: BoundRule = (source) => Math.min(source(0), source(1));

// prettier-ignore
const boundRules: Readonly<Partial<Record<string, BoundRule>>> = {
  b2i32: () => 1, bit_count: () => 64,
  iand: least, umin: least, ior: eitherBits, ixor: eitherBits,
  umax: (source) => Math.max(source(0), source(1)),
  bcsel: (source) => Math.max(source(1), source(2)),
  iadd: (source) => source(0) + source(1),
  imul: (source) => source(0) * source(1),
  ishl: (source, constant) => source(0) * 2 ** ((constant(1) ?? 31) & 31),
  ushr: (source, constant) => source(0) >>> (constant(1) ?? 0),
  udiv: (source) => source(0), u2u32: (source) => source(0),
  umod: (source) => Math.max(source(1) - 1, 0),
  ubitfield_extract: (_, constant) => 2 ** (constant(2) ?? 32) - 1,
} satisfies Partial<Record<AluName, BoundRule>>;

/** The most that a value can be as an unsigned integer. It is only exact up to 32 bits. */
export function upperBound(start: Value, startChannel: number, depth = 0): number {
  const { value, channel } = chaseChannel(start, startChannel);
  if (value.kind === 'const') return Number(value.data[channel]);
  const limit = 2 ** value.bitSize - 1;
  if (value.bitSize !== 32) return limit;
  if (value.kind === 'intrinsic') return Math.min(systemValueBound(value, channel), limit);
  if (value.kind !== 'alu' || depth === maxDepth) return limit;
  const source = (i: number) => upperBound(value.src(i), swizzleChannel(value.swizzle(i), channel), depth + 1);
  const constant = (i: number) => (value.src(i).kind === 'const' ? source(i) : undefined);
  return Math.min(boundRules[value.op.name]?.(source, constant) ?? limit, limit);
}

function systemValueBound({ op, block }: Value & { kind: 'intrinsic' }, channel: number): number {
  const { workgroupSize: size, specWorkgroupSize } = block.fn.shader.info;
  if (!size || specWorkgroupSize) return Infinity;
  if (op.name === 'load_local_invocation_id') return size[channel] - 1;
  return op.name === 'load_local_invocation_index' ? size[0] * size[1] * size[2] - 1 : Infinity;
}
