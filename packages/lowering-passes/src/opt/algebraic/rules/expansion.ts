const signedByte = (word: string, i: number) => `ishr(ishl(${word}, ${24 - 8 * i}), 24)`;
const unsignedByte = (word: string, i: number) => `iand(ushr(${word}, ${8 * i}), 255)`;
const dotOfBytes = (left: typeof signedByte, right: typeof signedByte) =>
  [0, 1, 2, 3].map((i) => `imul(${left('a', i)}, ${right('b', i)})`).reduce((sum, term) => `iadd(${sum}, ${term})`);

/** What `lower-alu` makes of an opcode: the first rule for it that fits. */
export const expansionRules = [
  'fsub(a, b) => fadd(a, fneg(b))',
  // A divisor whose reciprocal would not fit is first scaled by a power of two.
  'fdiv(a, #b:huge) => fmul(fmul(a, 0.25), frcp(fmul(b, 0.25)))',
  'fdiv@16(a, #b:denormal) => fmul(fmul(a, 1024.0), frcp(fmul(b, 1024.0)))',
  'fdiv(a, b) => fmul(a, frcp(b))',
  'ffma(a, b, c) => fadd(fmul(a, b), c)',
  // Exact code gets the form that is right at both ends.
  'flrp(#a, #b:reachedFrom[a], c) => fadd(fmul(fsub(b, a), c), a) | rounding',
  'flrp(a, b, c) => fadd(fmul(b, c), fadd(fmul(fneg(a), c), a)) | rounding',
  'flrp(a, b, c) => fadd(fmul(a, fadd(1.0, fneg(c))), fmul(b, c))',
  'fmod(a, b) => fadd(a, fneg(fmul(b, ffloor(fdiv(a, b)))))',
  'frem(a, b) => fadd(a, fneg(fmul(b, ftrunc(fdiv(a, b)))))',
  'fpow(a, b) => fexp2(fmul(flog2(a), b))',
  'fsqrt(a) => frcp(frsq(a))',
  'fsat(a) => fmin(fmax(a, 0.0), 1.0)',
  'fsign(a) => bcsel(flt(0.0, a), 1.0, bcsel(fge(a, 0.0), a, bcsel(flt(a, 0.0), -1.0, 0.0)))',
  'ffract(a) => fadd(a, fneg(ffloor(a)))',
  'fceil(a) => fneg(ffloor(fneg(a)))',
  'ftrunc(a) => bcsel(flt(a, 0.0), fneg(ffloor(fneg(a))), ffloor(a))',
  'fquantize2f16(a) => bcsel(flt(fabs(a), 0.00006103515625), iand(a, -2147483648), f2f32(f2f16(a)))',
  'isub(a, b) => iadd(a, ineg(b))',
  'iabs(a) => imax(a, ineg(a))',
  'isign(a) => imin(imax(a, -1), 1)',
  'uadd_carry(a, b) => bcsel(ult(iadd(a, b), a), 1, 0)',
  'usub_borrow(a, b) => bcsel(ult(a, b), 1, 0)',
  'ifind_msb(a) => ufind_msb(bcsel(ilt(a, 0), inot(a), a))',
  'find_lsb(a) => ufind_msb(iand(a, ineg(a)))',
  'ubitfield_extract(a, b, c) => iand(ushr(a, b), bcsel(ult(c, 32), isub(ishl(1, c), 1), -1))',
  'ibitfield_extract(a, b, c) => bcsel(ieq(c, 0), 0, ishr(ishl(ishr(a, b), ineg(c)), ineg(c)))',
  'bitfield_insert(a, b, c, d) => ixor(a, iand(ixor(a, ishl(b, c)), ishl(bcsel(ult(d, 32), isub(ishl(1, d), 1), -1), c)))',
  `sdot_4x8(a, b) => ${dotOfBytes(signedByte, signedByte)}`,
  `udot_4x8(a, b) => ${dotOfBytes(unsignedByte, unsignedByte)}`,
  `sudot_4x8(a, b) => ${dotOfBytes(signedByte, unsignedByte)}`,
];
