/**
 * The arithmetic opcodes. Each row is the definition of its opcode, edge cases included. Where the source languages
 * leave a result undefined (a division by zero, a float out of an integer's range), the row is what the constant
 * folder and the interpreter do, and a target may differ.
 */
import type { BitSize, NumberClass } from '@tepui/core';
import { defineAluOp, type AluOp, type AluTraits, type ArityOf, type Meaning, type WideMeaning } from './alu-op.js';
import {
  countBits,
  frexpExponent,
  fusedMultiplyAdd,
  highestBit,
  lowBits,
  multiplyHigh,
  dotOfBytes,
  reverseBits,
  roundToOdd,
  saturatingTruncate,
  scale,
} from './arithmetic.js';
import { decodeFloat, encodeFloat, halfToNumber, numberToHalf, roundHalfEven } from './scalars.js';
import { saturate } from './small-floats.js';

type Row<Signature extends string = string> = readonly [signature: Signature, meaning: Meaning, traits?: AluTraits];
type Wide = (...operands: bigint[]) => bigint | number | boolean;

const moves = { moves: true };
const converts = { converts: true };
const regroupsBits = { regroupsBits: true };
const commutative = { commutative: true };
const associative = { commutative: true, associative: true };
const wide = (meaning: Wide, traits?: AluTraits): AluTraits => ({ ...traits, wide: meaning });

/** A meaning that only picks or compares, and so serves both kinds of integer. */
const anySize = <Signature extends string>(
  signature: Signature,
  meaning: Meaning,
  traits?: AluTraits,
): Row<Signature> => [signature, meaning, { ...traits, wide: meaning satisfies WideMeaning }];

const clamp = (x: number, low: number, high: number) => (x > high ? high : x > low ? x : low);
const convert = <Signature extends string>(signature: Signature): Row<Signature> => [signature, (a) => a, converts];
const resize = <Signature extends string>(signature: Signature) => anySize(signature, (a) => a, converts);
const toFloat = <Signature extends string>(signature: Signature, bitSize: number): Row<Signature> => [
  signature,
  (a) => a,
  wide((a) => (bitSize === 64 ? a : roundToOdd(a, 53)), converts),
];
const toInt = (bitSize: number, signed: boolean): Row<`f -> ${string}`> => [
  `f -> ${signed ? 'i' : 'u'}${bitSize}`,
  (a) => saturatingTruncate(a, bitSize, signed),
  converts,
];

/** Packs `count` floats into 32 bits, the first lowest. */
function packNormalized(count: 2 | 4, signed: boolean): Row<`f32x${2 | 4} -> u32x1`> {
  const width = 32 / count;
  const field = (x: number) => roundHalfEven(Math.fround(clamp(x, signed ? -1 : 0, 1) * lowBits(width - +signed)));
  const pack: Meaning = (...values) =>
    values.slice(0, count).reduce((word, x, i) => word | ((field(x) & lowBits(width)) << (i * width)), 0);
  return [`f32x${count} -> u32x1`, pack];
}

function unpackNormalized(count: 2 | 4, signed: boolean): Row<`u32x1 -> f32x${2 | 4}`> {
  const width = 32 / count;
  const unpack: Meaning = (word, _, channel) => {
    const top = word << (32 - width * (channel + 1));
    return Math.max((signed ? top >> (32 - width) : top >>> (32 - width)) / lowBits(width - +signed), -1);
  };
  return [`u32x1 -> f32x${count}`, unpack];
}

function defineAll<const Rows extends Record<string, Row>>(rows: Rows) {
  const entries = Object.entries<Row>(rows).map(([name, row]) => [name, defineAluOp(name, ...row)]);
  return Object.fromEntries(entries) as { readonly [Name in keyof Rows]: AluOp<ArityOf<Rows[Name][0]>> };
}

// prettier-ignore
const scalar = defineAll({
  mov: anySize('u -> u', (a) => a, moves),
  /** Like `vec3` and `vec4`, it gives each channel its own source. */
  vec2: anySize('ux1 ux1 -> ux2', (...operands) => operands[operands[3]], moves),
  vec3: anySize('ux1 ux1 ux1 -> ux3', (...operands) => operands[operands[4]], moves),
  vec4: anySize('ux1 ux1 ux1 ux1 -> ux4', (...operands) => operands[operands[5]], moves),
  bcsel: anySize('b u u -> u', (condition, a, b) => (condition ? a : b)),

  fneg: ['f -> f', (a) => -a],
  fabs: ['f -> f', (a) => Math.abs(a)],
  /** NaN gives 0. */
  fsat: ['f -> f', (a) => clamp(a, 0, 1)],
  fsign: ['f -> f', (a) => (Number.isNaN(a) ? 0 : Math.sign(a))],
  fadd: ['f f -> f', (a, b) => a + b, associative],
  fsub: ['f f -> f', (a, b) => a - b],
  fmul: ['f f -> f', (a, b) => a * b, associative],
  fdiv: ['f f -> f', (a, b) => a / b],
  /** Fused: it rounds once. */
  ffma: ['f f f -> f', (a, b, c, bitSize) => fusedMultiplyAdd(a, b, c, bitSize), commutative],
  flrp: ['f f f -> f', (a, b, t) => a * (1 - t) + b * t],
  /** With the sign of the divisor; `frem` with that of the dividend. */
  fmod: ['f f -> f', (a, b) => a - b * Math.floor(a / b)],
  frem: ['f f -> f', (a, b) => a - b * Math.trunc(a / b)],
  /** If one source is NaN, the other. -0 is less than +0. */
  fmin: ['f f -> f', (a, b) => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.min(a, b)), associative],
  fmax: ['f f -> f', (a, b) => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.max(a, b)), associative],
  frcp: ['f -> f', (a) => 1 / a],
  frsq: ['f -> f', (a) => 1 / Math.sqrt(a)],
  fsqrt: ['f -> f', (a) => Math.sqrt(a)],
  fexp2: ['f -> f', (a) => 2 ** a],
  flog2: ['f -> f', (a) => Math.log2(a)],
  fpow: ['f f -> f', (a, b) => (a < 0 ? NaN : a ** b)],
  fsin: ['f -> f', (a) => Math.sin(a)],
  fcos: ['f -> f', (a) => Math.cos(a)],
  ffloor: ['f -> f', (a) => Math.floor(a)],
  fceil: ['f -> f', (a) => Math.ceil(a)],
  ftrunc: ['f -> f', (a) => Math.trunc(a)],
  fround_even: ['f -> f', (a) => roundHalfEven(a)],
  ffract: ['f -> f', (a) => a - Math.floor(a)],
  ldexp: ['f i32 -> f', (a, exponent) => scale(a, exponent)],
  frexp_sig: ['f -> f', (a) => scale(a, -frexpExponent(a))],
  frexp_exp: ['f -> i32', (a) => frexpExponent(a)],
  /** To half precision and back, with denormals flushed. */
  fquantize2f16: ['f32 -> f32', (a) => (Math.abs(a) < 2 ** -14 ? a * 0 : halfToNumber(numberToHalf(a)))],

  /** Every float comparison but `fneu` is false on NaN. */
  flt: ['f f -> b', (a, b) => a < b],
  fge: ['f f -> b', (a, b) => a >= b],
  feq: ['f f -> b', (a, b) => a === b, commutative],
  fneu: ['f f -> b', (a, b) => a !== b, commutative],
  ilt: anySize('i i -> b', (a, b) => a < b),
  ige: anySize('i i -> b', (a, b) => a >= b),
  ult: anySize('u u -> b', (a, b) => a < b),
  uge: anySize('u u -> b', (a, b) => a >= b),
  ieq: anySize('u u -> b', (a, b) => a === b, commutative),
  ine: anySize('u u -> b', (a, b) => a !== b, commutative),

  ineg: anySize('i -> i', (a) => -a),
  iabs: anySize('i -> i', (a) => (a < 0 ? -a : a)),
  isign: anySize('i -> i', (a) => (a < 0 ? -1 : a > 0)),
  iadd: ['i i -> i', (a, b) => a + b, wide((a, b) => a + b, associative)],
  isub: ['i i -> i', (a, b) => a - b, wide((a, b) => a - b)],
  imul: ['i i -> i', (a, b) => Math.imul(a, b), wide((a, b) => a * b, associative)],
  imul_high: ['i i -> i', (a, b, bitSize) => multiplyHigh(a, b, bitSize), wide((a, b) => (a * b) >> 64n, commutative)],
  umul_high: ['u u -> u', (a, b, bitSize) => multiplyHigh(a, b, bitSize), wide((a, b) => (a * b) >> 64n, commutative)],
  uadd_carry: ['u u -> u', (a, b, bitSize) => a + b >= 2 ** bitSize, wide((a, b) => (a + b) >> 64n, commutative)],
  usub_borrow: anySize('u u -> u', (a, b) => a < b),
  /** Every integer division by zero, and its remainder, gives 0. */
  idiv: ['i i -> i', (a, b) => b && Math.trunc(a / b), wide((a, b) => b && a / b)],
  udiv: ['u u -> u', (a, b) => b && Math.trunc(a / b), wide((a, b) => b && a / b)],
  umod: ['u u -> u', (a, b) => b && a % b, wide((a, b) => b && a % b)],
  /** With the sign of the dividend; `imod` with that of the divisor. */
  irem: ['i i -> i', (a, b) => b && a % b, wide((a, b) => b && a % b)],
  imod: ['i i -> i', (a, b) => b && ((a % b) + b) % b, wide((a, b) => b && ((a % b) + b) % b)],
  imin: anySize('i i -> i', (a, b) => (a < b ? a : b), associative),
  imax: anySize('i i -> i', (a, b) => (a > b ? a : b), associative),
  umin: anySize('u u -> u', (a, b) => (a < b ? a : b), associative),
  umax: anySize('u u -> u', (a, b) => (a > b ? a : b), associative),

  /** At one bit, `inot`, `iand`, `ior` and `ixor` are the logical operators. */
  inot: anySize('u -> u', (a) => ~a),
  iand: anySize('u u -> u', (a, b) => a & b, associative),
  ior: anySize('u u -> u', (a, b) => a | b, associative),
  ixor: anySize('u u -> u', (a, b) => a ^ b, associative),
  /** The count of every shift wraps at the bit size. */
  ishl: ['u u32 -> u', (a, count, bitSize) => a << (count & (bitSize - 1)), wide((a, count) => a << (count & 63n))],
  ishr: ['i u32 -> i', (a, count, bitSize) => a >> (count & (bitSize - 1)), wide((a, count) => a >> (count & 63n))],
  ushr: ['u u32 -> u', (a, count, bitSize) => a >>> (count & (bitSize - 1)), wide((a, count) => a >> (count & 63n))],
  bit_count: anySize('u -> u32', (a) => countBits(a)),
  /** `find_lsb`, `ufind_msb` and `ifind_msb` give -1 if there is no such bit. */
  find_lsb: ['u -> i32', (a) => 31 - Math.clz32(a & -a), wide((a) => highestBit(a & -a))],
  ufind_msb: ['u -> i32', (a) => 31 - Math.clz32(a), wide((a) => highestBit(a))],
  ifind_msb: ['i -> i32', (a) => 31 - Math.clz32(a < 0 ? ~a : a), wide((a) => highestBit(a < 0n ? ~a : a))],
  bitfield_reverse: ['u32 -> u32', (a) => reverseBits(a)],
  /** The dot product of the four bytes in each word. In `sudot_4x8`, only those of the first are signed. */
  sdot_4x8: ['i32 i32 -> i32', (a, b) => dotOfBytes(a, true, b, true), commutative],
  udot_4x8: ['u32 u32 -> u32', (a, b) => dotOfBytes(a, false, b, false), commutative],
  sudot_4x8: ['i32 u32 -> i32', (a, b) => dotOfBytes(a, true, b, false)],
  /** As in GLSL, the count may be 0 or 32. */
  ubitfield_extract: ['u32 u32 u32 -> u32', (a, offset, count) => (a >>> offset) & lowBits(count)],
  ibitfield_extract: ['i32 u32 u32 -> i32', (a, offset, count) => count && ((a >> offset) << (32 - count)) >> (32 - count)],
  bitfield_insert: ['u32 u32 u32 u32 -> u32', (base, insert, offset, count) => base ^ ((base ^ (insert << offset)) & (lowBits(count) << offset))],

  f2f16: convert('f -> f16'),
  f2f32: convert('f -> f32'),
  f2f64: convert('f -> f64'),
  f2f16_rtz: ['f -> f16', (a) => halfToNumber(numberToHalf(a, Math.trunc)), converts],
  f2i8: toInt(8, true), f2i16: toInt(16, true), f2i32: toInt(32, true), f2i64: toInt(64, true),
  f2u8: toInt(8, false), f2u16: toInt(16, false), f2u32: toInt(32, false), f2u64: toInt(64, false),
  i2f16: toFloat('i -> f16', 16), i2f32: toFloat('i -> f32', 32), i2f64: toFloat('i -> f64', 64),
  u2f16: toFloat('u -> f16', 16), u2f32: toFloat('u -> f32', 32), u2f64: toFloat('u -> f64', 64),
  i2i8: resize('i -> i8'), i2i16: resize('i -> i16'),
  i2i32: resize('i -> i32'), i2i64: resize('i -> i64'),
  u2u8: resize('u -> u8'), u2u16: resize('u -> u16'),
  u2u32: resize('u -> u32'), u2u64: resize('u -> u64'),
  b2f16: convert('b -> f16'), b2f32: convert('b -> f32'), b2f64: convert('b -> f64'),
  b2i8: convert('b -> i8'), b2i16: convert('b -> i16'), b2i32: convert('b -> i32'), b2i64: convert('b -> i64'),

  /** A double is rounded to a float first. */
  f2bfloat16: ['f -> bfloat16', (a) => Math.fround(a)],
  /** What is too large becomes infinity, or NaN in e4m3, which has none. With `_sat` it becomes the largest finite number. */
  f2e5m2: ['f -> e5m2', (a) => a], f2e5m2_sat: ['f -> e5m2', (a) => saturate(a, 'e5m2')],
  f2e4m3: ['f -> e4m3', (a) => a], f2e4m3_sat: ['f -> e4m3', (a) => saturate(a, 'e4m3')],
  /** These are exact. */
  widen_bfloat16: ['bfloat16 -> f32', (a) => a], widen_e5m2: ['e5m2 -> f32', (a) => a], widen_e4m3: ['e4m3 -> f32', (a) => a],

  /** In all packing, the first component or source is the lowest. */
  pack_64_2x32_split: ['u32 u32 -> u64', (low, high) => BigInt(low) | (BigInt(high) << 32n), regroupsBits],
  unpack_64_2x32_split_x: anySize('u64 -> u32', (a) => a, regroupsBits),
  unpack_64_2x32_split_y: ['u64 -> u32', (a) => Math.floor(a / 2 ** 32), wide((a) => a >> 32n, regroupsBits)],
  pack_32_2x16_split: ['u16 u16 -> u32', (low, high) => low | (high << 16), regroupsBits],
  unpack_32_2x16_split_x: ['u32 -> u16', (a) => a, regroupsBits],
  unpack_32_2x16_split_y: ['u32 -> u16', (a) => a >>> 16, regroupsBits],
  pack_half_2x16: ['f32x2 -> u32x1', (x, y) => numberToHalf(x) | (numberToHalf(y) << 16)],
  unpack_half_2x16: ['u32x1 -> f32x2', (word, _, channel) => halfToNumber((word >>> (16 * channel)) & 0xffff)],
  pack_unorm_2x16: packNormalized(2, false), unpack_unorm_2x16: unpackNormalized(2, false),
  pack_snorm_2x16: packNormalized(2, true), unpack_snorm_2x16: unpackNormalized(2, true),
  pack_unorm_4x8: packNormalized(4, false), unpack_unorm_4x8: unpackNormalized(4, false),
  pack_snorm_4x8: packNormalized(4, true), unpack_snorm_4x8: unpackNormalized(4, true),
});

/** Combines the channels from first to last, rounding at each step. */
function reduction(count: number, channel: AluOp, merge: AluOp): Row {
  const [source, result] = [channel.sources[0].type[0], channel.result.type[0]];
  const meaning: Meaning = (...operands) => {
    const bitSize = operands[2 * count] as BitSize;
    const round = (x: number) => (result === 'f' ? decodeFloat(encodeFloat(x, bitSize), bitSize) : x);
    const terms = operands.slice(0, count).map((a, i) => round(Number(channel.meaning(a, operands[count + i]))));
    return terms.reduce((total, term) => round(Number(merge.meaning(total, term))));
  };
  const traits = { commutative: true, reduction: { channel, merge }, wide: channel.wide && meaning };
  return [`${source}x${count} ${source}x${count} -> ${result}x1`, meaning, traits];
}

function reductions<Stem extends string>(stem: Stem, channel: AluOp, merge: AluOp) {
  const entries = [2, 3, 4].map((count) => [`${stem}${count}`, reduction(count, channel, merge)]);
  return defineAll(Object.fromEntries(entries) as Record<string, Row>) as Record<`${Stem}${2 | 3 | 4}`, AluOp<2>>;
}

/** The built-in ALU opcodes, by name. Compare them by identity: `instr.op === alu.fadd`. */
export const alu = Object.freeze({
  ...scalar,
  ...reductions('fdot', scalar.fmul, scalar.fadd),
  ...reductions('ball_fequal', scalar.feq, scalar.iand),
  ...reductions('ball_iequal', scalar.ieq, scalar.iand),
  ...reductions('bany_fnequal', scalar.fneu, scalar.ior),
  ...reductions('bany_inequal', scalar.ine, scalar.ior),
});

/** The name of a built-in ALU opcode. */
export type AluName = keyof typeof alu;

/** The built-in opcode of this name, if there is one. */
export function aluOpNamed(name: string): AluOp | undefined {
  return Object.hasOwn(alu, name) ? alu[name as AluName] : undefined;
}

/** Whether it is `vec2`, `vec3` or `vec4`. */
export function isVec(op: AluOp): boolean {
  return op === scalar.vec2 || op === scalar.vec3 || op === scalar.vec4;
}

/** The conversion between these classes that gives this size, rounding as it does by default. */
export function conversionOp(from: NumberClass, to: NumberClass, bitSize: BitSize): AluOp | undefined {
  return aluOpNamed(`${from[0]}2${to[0]}${bitSize}`);
}
