/** What vector instructions compute in one lane, on numbers. `Result` rounds, wraps or saturates what they return. */
import { countBits } from '../../isa/index.js';
import {
  bitMask,
  extractSigned,
  extractUnsigned,
  leadingSigns,
  leadingZeros,
  multiplyHigh,
  reverseBits,
  signExtend,
  trailingZeros,
} from './bits.js';
import { fixUpQuotient } from './division.js';
import {
  bitsOfHalf,
  doubleFromWords,
  exponentOf,
  fma32,
  fma64,
  isNegative,
  roundToEven,
  scale,
  wordOfDouble,
} from './floats.js';

export type LaneFunction = (a: number, b: number, c: number, lane: number) => number;

export const minimum = (a: number, b: number): number => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.min(a, b));
export const maximum = (a: number, b: number): number => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.max(a, b));

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value || 0, low), high);
const toSigned = (value: number, bits = 32): number =>
  clamp(Math.trunc(value), -(2 ** (bits - 1)), 2 ** (bits - 1) - 1);
const toUnsigned = (value: number, bits = 32): number => clamp(Math.trunc(value), 0, 2 ** bits - 1);
const pack = (low: number, high: number): number => (low & 0xffff) | (high << 16);
const snorm16 = (value: number): number => roundToEven(clamp(value, -1, 1) * 0x7fff);
const unorm16 = (value: number): number => roundToEven(clamp(value, 0, 1) * 0xffff);
const low24 = (value: number): number => value & 0xffffff;
const fraction = (value: number, belowOne: number): number => Math.min(value - Math.floor(value), belowOne);
const multiplyAdd: LaneFunction = (a, b, c) => a * b + c;
const legacyFma: LaneFunction = (a, b, c) => (a === 0 || b === 0 ? 0 + c : fma32(a, b, c));
const alignBits = (high: number, low: number, shift: number): number => (low >>> shift) | ((high << 1) << (31 - shift));

/** The hardware's estimates for doubles have little more than a single's precision, and code must refine them. */
function estimate(value: number): number {
  return doubleFromWords(wordOfDouble(value, 0) & 0xf0000000, wordOfDouble(value, 1));
}

/** The sine of an angle in turns, exact at each quarter. */
function sine(turns: number): number {
  const reduced = turns === 0 ? turns : turns - Math.round(turns);
  return Math.sin(2 * Math.PI * (Math.abs(reduced) > 0.25 ? Math.sign(reduced) / 2 - reduced : reduced));
}

function median(a: number, b: number, c: number): number {
  if (Number.isNaN(a) || Number.isNaN(b) || Number.isNaN(c)) return minimum(minimum(a, b), c);
  return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
}

function permuteBytes(high: number, low: number, selectors: number): number {
  const byte = (index: number): number => ((index < 4 ? low : high) >> (8 * (index & 3))) & 0xff;
  let result = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    const selector = (selectors >> shift) & 0xff;
    const isFull = selector > 12 || (selector < 12 && byte(2 * (selector & 3) + 1) > 0x7f);
    result |= (selector < 8 ? byte(selector) : isFull ? 0xff : 0) << shift;
  }
  return result;
}

function cubeFace(x: number, y: number, z: number): number {
  if (Math.abs(z) >= Math.abs(x) && Math.abs(z) >= Math.abs(y)) return z < 0 ? 5 : 4;
  if (Math.abs(y) >= Math.abs(x)) return y < 0 ? 3 : 2;
  return x < 0 ? 1 : 0;
}

/** By the name without its prefix and type: these are alike at every width. */
const byStem: Partial<Record<string, LaneFunction>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  subrev: (a, b) => b - a,
  mul: (a, b) => a * b,
  mul_lo: (a, b) => a * b,
  mad: multiplyAdd,
  fma: multiplyAdd,
  fmac: multiplyAdd,
  fmaak: multiplyAdd,
  fmamk: multiplyAdd,
  min: minimum,
  max: maximum,
  min3: (a, b, c) => minimum(minimum(a, b), c),
  max3: (a, b, c) => maximum(maximum(a, b), c),
  med3: median,
  maxmin: (a, b, c) => minimum(maximum(a, b), c),
  minmax: (a, b, c) => maximum(minimum(a, b), c),
  trunc: Math.trunc,
  ceil: Math.ceil,
  floor: Math.floor,
  rndne: roundToEven,
  exp: (a) => 2 ** a,
  log: Math.log2,
  rcp: (a) => 1 / a,
  rcp_iflag: (a) => 1 / a,
  rsq: (a) => 1 / Math.sqrt(a),
  sqrt: Math.sqrt,
  sin: sine,
  cos: (a) => sine(0.25 - Math.abs(a - Math.round(a))),
  ldexp: (a, b) => scale(a, b | 0),
  frexp_mant: (a) => scale(a, -exponentOf(a)),
  frexp_exp_i32: exponentOf,
  frexp_exp_i16: exponentOf,
  div_fixup: fixUpQuotient,
  not: (a) => ~a,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  xnor: (a, b) => ~(a ^ b),
  lshlrev: (a, b) => b << (a & 15),
  lshrrev: (a, b) => b >> (a & 15),
  ashrrev: (a, b) => b >> (a & 15),
  mul_hi: multiplyHigh,
  cvt_f16: (a) => a,
  cvt_f32: (a) => a,
  cvt_f64: (a) => a,
  cvt_i32: (a) => toSigned(a),
  cvt_u32: (a) => toUnsigned(a),
  cvt_i16: (a) => toSigned(a, 16),
  cvt_u16: (a) => toUnsigned(a, 16),
};

const byName: Partial<Record<string, LaneFunction>> = {
  v_fma_f64: fma64,
  v_fma_mix_f32: fma32,
  v_fma_mixlo_f16: fma32,
  v_fma_mixhi_f16: fma32,
  v_mul_dx9_zero_f32: (a, b) => (a === 0 || b === 0 ? 0 : a * b),
  v_fma_dx9_zero_f32: legacyFma,
  v_fmac_dx9_zero_f32: legacyFma,
  v_fract_f16: (a) => fraction(a, 1 - 2 ** -11),
  v_fract_f32: (a) => fraction(a, 1 - 2 ** -24),
  v_fract_f64: (a) => fraction(a, 1 - 2 ** -53),
  v_ldexp_f16: (a, b) => scale(a, signExtend(b, 16)),
  v_rcp_f64: (a) => estimate(1 / a),
  v_rsq_f64: (a) => estimate(1 / Math.sqrt(a)),
  v_sqrt_f64: (a) => estimate(Math.sqrt(a)),
  v_cubeid_f32: cubeFace,
  v_cubesc_f32: (x, y, z) => [-z, z, x, x, x, -x][cubeFace(x, y, z)],
  v_cubetc_f32: (x, y, z) => [-y, -y, z, -z, -y, -y][cubeFace(x, y, z)],
  v_cubema_f32: (x, y, z) => 2 * [x, y, z][cubeFace(x, y, z) >> 1],

  v_cvt_nearest_i32_f32: (a) => toSigned(Math.floor(a + 0.5)),
  v_cvt_floor_i32_f32: (a) => toSigned(Math.floor(a)),
  v_cvt_off_f32_i4: (a) => signExtend(a, 4) / 16,
  v_cvt_f32_ubyte0: (a) => a & 0xff,
  v_cvt_f32_ubyte1: (a) => (a >> 8) & 0xff,
  v_cvt_f32_ubyte2: (a) => (a >> 16) & 0xff,
  v_cvt_f32_ubyte3: (a) => a >>> 24,
  v_cvt_pk_rtz_f16_f32: (a, b) => pack(bitsOfHalf(a, true), bitsOfHalf(b, true)),
  v_cvt_pk_norm_i16_f32: (a, b) => pack(snorm16(a), snorm16(b)),
  v_cvt_pk_norm_u16_f32: (a, b) => pack(unorm16(a), unorm16(b)),
  v_cvt_pk_i16_i32: (a, b) => pack(toSigned(a, 16), toSigned(b, 16)),
  v_cvt_pk_u16_u32: (a, b) => pack(toUnsigned(a, 16), toUnsigned(b, 16)),
  v_cvt_pk_u8_f32: (a, b, c) => (c & ~(0xff << (8 * b))) | (toUnsigned(roundToEven(a), 8) << (8 * b)),
  v_pack_b32_f16: (a, b) => pack(bitsOfHalf(a), bitsOfHalf(b)),

  v_mul_i32_i24: (a, b) => signExtend(a, 24) * signExtend(b, 24),
  v_mul_u32_u24: (a, b) => low24(a) * low24(b),
  v_mul_hi_i32_i24: (a, b) => multiplyHigh(signExtend(a, 24), signExtend(b, 24)),
  v_mul_hi_u32_u24: (a, b) => multiplyHigh(low24(a), low24(b)),
  v_mad_i32_i24: (a, b, c) => signExtend(a, 24) * signExtend(b, 24) + c,
  v_mad_u32_u24: (a, b, c) => low24(a) * low24(b) + c,
  v_mad_i32_i16: multiplyAdd,
  v_mad_u32_u16: multiplyAdd,
  v_sad_u32: (a, b, c) => Math.abs(a - b) + c,
  v_xad_u32: (a, b, c) => (a ^ b) + c,
  v_add_lshl_u32: (a, b, c) => (a + b) << c,
  v_lshl_or_b32: (a, b, c) => (a << b) | c,
  v_and_or_b32: (a, b, c) => (a & b) | c,
  v_or3_b32: (a, b, c) => a | b | c,
  v_xor3_b32: (a, b, c) => a ^ b ^ c,
  v_bfrev_b32: reverseBits,
  v_clz_i32_u32: leadingZeros,
  v_ctz_i32_b32: trailingZeros,
  v_cls_i32: leadingSigns,
  v_bfe_u32: (a, b, c) => extractUnsigned(a, b, c & 31),
  v_bfe_i32: (a, b, c) => extractSigned(a, b, c & 31),
  v_bfi_b32: (a, b, c) => (a & b) | (~a & c),
  v_bfm_b32: bitMask,
  v_alignbit_b32: (a, b, c) => alignBits(a, b, c & 31),
  v_alignbyte_b32: (a, b, c) => alignBits(a, b, 8 * (c & 3)),
  v_perm_b32: permuteBytes,
  v_bcnt_u32_b32: (a, b) => countBits(a) + b,
  v_mbcnt_lo_u32_b32: (a, b, _, lane) => countBits(a & bitMask(lane, 0)) + b,
  v_mbcnt_hi_u32_b32: (_, b) => b,
};

export function laneFunction(name: string): LaneFunction | undefined {
  return byName[name] ?? byStem[name.replace(/^v_(pk_)?|(_nc)?_[a-z]\d+$/g, '')];
}

/** The bit of a `v_cmp_class` mask that a value answers to. Every NaN counts as quiet. */
export function classBit(value: number, smallestNormal: number): number {
  if (Number.isNaN(value)) return 1;
  const magnitude = Math.abs(value);
  const rank = magnitude === 0 ? 0 : magnitude < smallestNormal ? 1 : magnitude < Infinity ? 2 : 3;
  return isNegative(value) ? 5 - rank : 6 + rank;
}
