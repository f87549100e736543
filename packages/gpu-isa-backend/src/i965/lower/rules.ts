import { defineAlgebraicPass } from '@tepui/lowering-passes';
import { alu, integerRange, opcodeFeature } from '@tepui/nir';
import { ownAlu } from './ops.js';

const exponentOf = (a: string) => `iand(ushr(${a}, 23), 255)`;
const powerOfTwo = (exponent: string) => `ishl(iadd(${exponent}, 127), 23)`;

/** `a` times two to the `exponent`. One factor covers at most 127 of it, and three cover the whole range of floats. */
function scaled(a: string, exponent: string, factors = 3): string {
  const step = `imin(imax(${exponent}, -126), 127)`;
  const product = `fmul(${a}, ${powerOfTwo(step)})`;
  return factors === 1 ? product : scaled(product, `isub(${exponent}, ${step})`, factors - 1);
}

const spelledOut = [
  'imul',
  'imod',
  'fsign',
  'ufind_msb',
  'ubitfield_extract',
  'ibitfield_extract',
  'bitfield_insert',
  'ldexp',
  'frexp_exp',
  'frexp_sig',
  'fquantize2f16',
] as const;

export const missingOpcodes = spelledOut.map((name) => opcodeFeature(alu[name], 32));

export const lowerAlu = defineAlgebraicPass({
  name: 'i965-lower-alu',
  summary: "Builds products from 32 by 16 bits, and bit fields, signs and exponents from Gen7's instructions.",
  opcodes: Object.values(ownAlu),
  removes: missingOpcodes,
  predicates: { fits16: (value, channel) => integerRange(value, channel).max <= 0xffff },
  // A function, so that they are parsed only when the pass is used.
  rules: () => [
    'imul@32(a, b:fits16) => i965_mul16(a, b)',
    'imul@32(a, b) => iadd(i965_mul16(a, b), ishl(i965_mul16(a, ushr(b, 16)), 16))',
    'imod@32(a, b) => iadd(irem(a, b), bcsel(iand(ine(irem(a, b), 0), ilt(ixor(a, b), 0)), b, 0))',
    'fsign@32(a) => ior(iand(a, 0x80000000), bcsel(flt(0.0, fabs(a)), 0x3f800000, 0))',
    'ufind_msb@32(a) => iadd(ineg(i965_lzd(a)), 31)',
    'ubitfield_extract(a, b, c) => bcsel(ult(c, 32), i965_ubfe(c, b, a), a)',
    'ibitfield_extract(a, b, c) => bcsel(ult(c, 32), i965_ibfe(c, b, a), a)',
    'bitfield_insert(a, b, c, d) => bcsel(ult(d, 32), i965_bfi2(i965_bfi1(d, c), b, a), b)',
    `ldexp@32(a, b) => ${scaled('a', 'b')}`,
    `frexp_exp@32(a) => bcsel(feq(a, 0.0), 0, iadd(${exponentOf('a')}, -126))`,
    'frexp_sig@32(a) => bcsel(feq(a, 0.0), iand(a, 0x80000000), ior(iand(a, 0x807fffff), 0x3f000000))',
    'fquantize2f16(a) => bcsel(flt(fabs(a), 0.00006103515625), iand(a, 0x80000000), i965_from_half(i965_to_half(a)))',
  ],
});

/** It goes before products and sums are fused, which would hide the pattern. */
export const findBlends = defineAlgebraicPass({
  name: 'i965-find-blends',
  summary: 'Turns a linear blend that is spelt out into `flrp`, which Gen7 has.',
  rules: () => ['fadd@32(fmul!(a, fadd(fneg(c), 1.0)), fmul!(b, c)) => flrp(a, b, c) | rounding'],
});
