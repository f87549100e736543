/** What vector instructions compute in one lane, on numbers. `Result` rounds, wraps or saturates what they return. */
import { byOpcode, byOpcodes, countBits, type Opcode } from '../../isa/index.js';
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

/** `signs` has a bit for each factor whose bytes are signed. */
export function dotOfBytes(signs: number): LaneFunction {
  const [left, right] = [signs & 1, signs & 2].map((isSigned) => (isSigned ? extractSigned : extractUnsigned));
  return (a, b, c) => [0, 8, 16, 24].reduce((sum, at) => sum + left(a, at, 8) * right(b, at, 8), c);
}

function cubeFace(x: number, y: number, z: number): number {
  if (Math.abs(z) >= Math.abs(x) && Math.abs(z) >= Math.abs(y)) return z < 0 ? 5 : 4;
  if (Math.abs(y) >= Math.abs(x)) return y < 0 ? 3 : 2;
  return x < 0 ? 1 : 0;
}

/** The operations that are alike at each width and type. */
// prettier-ignore
const families = byOpcodes<LaneFunction>([
  [['v_add_nc_u32', 'v_add_f16', 'v_add_nc_i32', 'v_add_f64', 'v_add_nc_u16', 'v_add_nc_i16', 'v_pk_add_i16',
    'v_pk_add_u16', 'v_pk_add_f16'], (a, b) => a + b],
  [['v_sub_nc_u32', 'v_sub_f16', 'v_sub_nc_i32', 'v_sub_nc_u16', 'v_sub_nc_i16', 'v_pk_sub_i16', 'v_pk_sub_u16'],
    (a, b) => a - b],
  [['v_subrev_nc_u32', 'v_subrev_f16'], (a, b) => b - a],
  [['v_mul_f16', 'v_mul_f64', 'v_pk_mul_f16', 'v_mul_lo_u16', 'v_pk_mul_lo_u16'], (a, b) => a * b],
  [['v_mad_u16', 'v_mad_i16', 'v_pk_mad_i16', 'v_pk_mad_u16'], multiplyAdd],
  [['v_fma_f16', 'v_pk_fma_f16', 'v_fmac_f16', 'v_fmaak_f16', 'v_fmamk_f16'], multiplyAdd],
  [['v_min_i32', 'v_min_u32', 'v_min_f16', 'v_min_f64', 'v_min_u16', 'v_min_i16', 'v_pk_min_i16', 'v_pk_min_u16',
    'v_pk_min_f16'], minimum],
  [['v_max_i32', 'v_max_u32', 'v_max_f16', 'v_max_f64', 'v_max_u16', 'v_max_i16', 'v_pk_max_i16', 'v_pk_max_u16',
    'v_pk_max_f16'], maximum],
  [['v_min3_f32', 'v_min3_i32', 'v_min3_u32', 'v_min3_f16', 'v_min3_i16', 'v_min3_u16'],
    (a, b, c) => minimum(minimum(a, b), c)],
  [['v_max3_f32', 'v_max3_i32', 'v_max3_u32', 'v_max3_f16', 'v_max3_i16', 'v_max3_u16'],
    (a, b, c) => maximum(maximum(a, b), c)],
  [['v_med3_f32', 'v_med3_i32', 'v_med3_u32', 'v_med3_f16', 'v_med3_i16', 'v_med3_u16'], median],
  [['v_maxmin_f32', 'v_maxmin_u32', 'v_maxmin_i32', 'v_maxmin_f16'], (a, b, c) => minimum(maximum(a, b), c)],
  [['v_minmax_f32', 'v_minmax_u32', 'v_minmax_i32', 'v_minmax_f16'], (a, b, c) => maximum(minimum(a, b), c)],
  [['v_trunc_f32', 'v_trunc_f64', 'v_trunc_f16'], Math.trunc],
  [['v_ceil_f32', 'v_ceil_f64', 'v_ceil_f16'], Math.ceil],
  [['v_floor_f64', 'v_floor_f16'], Math.floor],
  [['v_rndne_f32', 'v_rndne_f64', 'v_rndne_f16'], roundToEven],
  [['v_exp_f32', 'v_exp_f16'], (a) => 2 ** a],
  [['v_log_f32', 'v_log_f16'], Math.log2],
  [['v_rcp_f16', 'v_rcp_iflag_f32'], (a) => 1 / a],
  [['v_rsq_f16'], (a) => 1 / Math.sqrt(a)],
  [['v_sqrt_f16'], Math.sqrt],
  [['v_sin_f32', 'v_sin_f16'], sine],
  [['v_cos_f32', 'v_cos_f16'], (a) => sine(0.25 - Math.abs(a - Math.round(a)))],
  [['v_ldexp_f32', 'v_ldexp_f64'], (a, b) => scale(a, b | 0)],
  [['v_frexp_mant_f32', 'v_frexp_mant_f64', 'v_frexp_mant_f16'], (a) => scale(a, -exponentOf(a))],
  [['v_frexp_exp_i32_f32', 'v_frexp_exp_i32_f64', 'v_frexp_exp_i16_f16'], exponentOf],
  [['v_div_fixup_f32', 'v_div_fixup_f64', 'v_div_fixup_f16'], fixUpQuotient],
  [['v_not_b32', 'v_not_b16'], (a) => ~a],
  [['v_and_b32', 'v_and_b16'], (a, b) => a & b],
  [['v_or_b32', 'v_or_b16'], (a, b) => a | b],
  [['v_xor_b32', 'v_xor_b16'], (a, b) => a ^ b],
  [['v_xnor_b32'], (a, b) => ~(a ^ b)],
  [['v_lshlrev_b16', 'v_pk_lshlrev_b16'], (a, b) => b << (a & 15)],
  [['v_lshrrev_b16', 'v_pk_lshrrev_b16'], (a, b) => b >> (a & 15)],
  [['v_ashrrev_i16', 'v_pk_ashrrev_i16'], (a, b) => b >> (a & 15)],
  [['v_mul_hi_u32', 'v_mul_hi_i32'], multiplyHigh],
  [['v_cvt_f16_f32', 'v_cvt_f16_u16', 'v_cvt_f16_i16'], (a) => a],
  [['v_cvt_f32_i32', 'v_cvt_f32_u32', 'v_cvt_f32_f64', 'v_cvt_f32_f16'], (a) => a],
  [['v_cvt_f64_i32', 'v_cvt_f64_u32', 'v_cvt_f64_f32'], (a) => a],
  [['v_cvt_i32_f32', 'v_cvt_i32_f64', 'v_cvt_i32_i16'], (a) => toSigned(a)],
  [['v_cvt_u32_f32', 'v_cvt_u32_f64', 'v_cvt_u32_u16'], (a) => toUnsigned(a)],
  [['v_cvt_i16_f16'], (a) => toSigned(a, 16)],
  [['v_cvt_u16_f16'], (a) => toUnsigned(a, 16)],
]);

const singular = byOpcode<LaneFunction>({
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
  v_mbcnt_lo_u32_b32: (a, b, _, lane) => countBits(lane < 32 ? a & bitMask(lane, 0) : a) + b,
  v_mbcnt_hi_u32_b32: (a, b, _, lane) => (lane < 32 ? 0 : countBits(a & bitMask(lane - 32, 0))) + b,
});

export const laneFunction = (opcode: Opcode): LaneFunction | undefined => singular.get(opcode) ?? families.get(opcode);

/** The bit of a `v_cmp_class` mask that a value answers to. Every NaN counts as quiet. */
export function classBit(value: number, smallestNormal: number): number {
  if (Number.isNaN(value)) return 1;
  const magnitude = Math.abs(value);
  const rank = magnitude === 0 ? 0 : magnitude < smallestNormal ? 1 : magnitude < Infinity ? 2 : 3;
  return isNegative(value) ? 5 - rank : 6 + rank;
}
