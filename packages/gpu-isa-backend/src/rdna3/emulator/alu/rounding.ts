/** The instructions that heed the rounding mode, computed on integers for the three modes other than nearest. */
import { byOpcodes, type Opcode } from '../../isa/index.js';
import { signExtend } from './bits.js';
import { fma64, isNegative, scale, units } from './floats.js';
import type { LaneFunction } from './functions.js';

/** The values of a rounding field of MODE. */
const Round = { nearest: 0, up: 1, down: 2, zero: 3 } as const;

/** A result is `(a * b + c) * 2 ** exponent`. */
type Terms = readonly [a: number, b: number, c: number, exponent?: number];

// prettier-ignore
const termsByOpcode = byOpcodes<(a: number, b: number, c: number) => Terms>([
  [['v_add_f16', 'v_add_f32', 'v_add_f64', 'v_pk_add_f16'], (a, b) => [a, 1, b]],
  [['v_sub_f16', 'v_sub_f32'], (a, b) => [a, 1, -b]],
  [['v_subrev_f16', 'v_subrev_f32'], (a, b) => [b, 1, -a]],
  [['v_mul_f16', 'v_mul_f32', 'v_mul_f64', 'v_pk_mul_f16'], (a, b) => [a, b, zeroLike(a * b)]],
  [['v_fma_f16', 'v_fmac_f16', 'v_fmaak_f16', 'v_fmamk_f16', 'v_pk_fma_f16', 'v_fma_f32', 'v_fmac_f32', 'v_fmaak_f32',
    'v_fmamk_f32', 'v_fma_f64', 'v_fma_mix_f32'], (a, b, c) => [a, b, c]],
  [['v_fract_f16', 'v_fract_f32', 'v_fract_f64'], (a) => [a, 1, -Math.floor(a)]],
  [['v_ldexp_f32', 'v_ldexp_f64'], (a, b) => [a, 1, zeroLike(a), b | 0]],
  [['v_ldexp_f16'], (a, b) => [a, 1, zeroLike(a), signExtend(b, 16)]],
  [['v_cvt_f16_f32', 'v_cvt_f16_u16', 'v_cvt_f16_i16', 'v_cvt_f32_i32', 'v_cvt_f32_u32', 'v_cvt_f32_f64'],
    (a) => [a, 1, zeroLike(a)]],
]);

/** The zero that can be added to `value` in any mode, and leave its sign. */
const zeroLike = (value: number): number => (isNegative(value) ? -0 : 0);

/** By width: the bits of the significand, and the exponents of the least and the greatest bit. */
const formats = { 16: [11, -24, 15], 32: [24, -149, 127], 64: [53, -1074, 1023] } as const;

function round([a, b, c, exponent = 0]: Terms, bits: keyof typeof formats, mode: number): number {
  const exact = [a, b, c].every(Number.isFinite) ? units(a) * units(b) + (units(c) << 1074n) : 0n;
  // Opposites cancel to -0 only when rounding down.
  if (exact === 0n) return mode === Round.down ? -fma64(-a, b, -c) : fma64(a, b, c);
  const [precision, least, greatest] = formats[bits];
  const sign = exact < 0n ? -1 : 1;
  const magnitude = exact * BigInt(sign);
  const unit = Math.max(-2200, Math.min(exponent, 2200)) - 2148;
  const dropped = Math.max(magnitude.toString(2).length - precision, least - unit, 0);
  const kept = magnitude >> BigInt(dropped);
  const goesAway = mode === (sign > 0 ? Round.up : Round.down);
  const rounded = scale(Number(kept) + Number(goesAway && kept << BigInt(dropped) !== magnitude), dropped + unit);
  const largest = (2 - 2 ** (1 - precision)) * 2 ** greatest;
  return sign * (rounded <= largest ? rounded : goesAway ? Infinity : largest);
}

export const heedsRounding = (opcode: Opcode): boolean => termsByOpcode.has(opcode);

/** What `opcode` computes under MODE's four rounding bits. Undefined if that is the nearest result. */
export function directedFunction(opcode: Opcode, roundMode: number): LaneFunction | undefined {
  const terms = termsByOpcode.get(opcode);
  const bits = opcode.dst?.packed ? 16 : (opcode.dst?.bits as keyof typeof formats);
  const mode = bits === 32 ? roundMode & 3 : roundMode >> 2;
  return terms && mode !== Round.nearest ? (a, b, c) => round(terms(a, b, c), bits, mode) : undefined;
}
