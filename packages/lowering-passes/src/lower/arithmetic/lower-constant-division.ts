import { constantBits, decodeInt, definePass, features, rewriteAlu, swizzleChannel } from '@tepui/nir';
import type { AluInstr, Builder, Value } from '@tepui/nir';
import { opcodeFeatures } from '../../shared/claims.js';
import { expandDivision } from './division.js';
import { divisionOpcodes, int64Arithmetic } from './features.js';

/** Turns division by a constant into a multiplication by its scaled reciprocal, after Granlund and Montgomery. */
export const lowerConstantDivision = definePass({
  name: 'lower-constant-division',
  summary: 'Turns integer division and remainders by constants into multiplications and shifts.',
  looksFor: divisionOpcodes,
  introduces: [features.vecs, int64Arithmetic, ...opcodeFeatures('umul_high', 'imul_high', 'isub')],
  run: (shader) =>
    rewriteAlu(shader, (b, instr) => {
      if (!divisionOpcodes.includes(instr.op) || !hasConstantDivisor(instr)) return undefined;
      const divisors = b.aluSource(instr, 1);
      const channels = b.channels(b.aluSource(instr, 0)).map((dividend, i) =>
        expandDivision(b, instr.op, dividend, b.channel(divisors, i), (x, y, signed, remainder) => {
          const bits = constantBits(y) ?? 0;
          return divide(b, x, BigInt(signed ? decodeInt(bits, y.bitSize) : bits), signed, remainder);
        }),
      );
      return b.vec(channels);
    }),
});

function hasConstantDivisor(instr: AluInstr): boolean {
  for (let i = 0; i < instr.components; i++) {
    if (!constantBits(instr.src(1), swizzleChannel(instr.swizzle(1), i))) return false;
  }
  return true;
}

const ceilLog2 = (x: bigint) => (x === 1n ? 0 : (x - 1n).toString(2).length);
const isPowerOfTwo = (x: bigint) => (x & (x - 1n)) === 0n;

function divide(b: Builder, x: Value, divisor: bigint, signed: boolean, remainder: boolean): Value {
  const magnitude = divisor < 0n ? -divisor : divisor;
  if (remainder && !signed && isPowerOfTwo(divisor)) return b.iand(x, b.int(divisor - 1n, x.bitSize));
  const quotient = magnitude === 1n ? x : (signed ? divideSigned : divideUnsigned)(b, x, magnitude);
  if (remainder) return b.isub(x, b.imul(quotient, b.int(magnitude, x.bitSize)));
  return divisor < 0n ? b.ineg(quotient) : quotient;
}

/** The smallest shift for which `x * multiplier >> (bitSize + shift)` is `x / divisor` for every `x` up to `limit`. */
function magic(divisor: bigint, bitSize: number, limit: bigint): { multiplier: bigint; shift: number } {
  for (let shift = 0; ; shift++) {
    const power = 1n << BigInt(bitSize + shift);
    const multiplier = power / divisor + 1n;
    if ((multiplier * divisor - power) * limit < power) return { multiplier, shift };
  }
}

function divideUnsigned(b: Builder, x: Value, divisor: bigint): Value {
  const { bitSize } = x;
  const shiftRight = (value: Value, count: number) => (count === 0 ? value : b.ushr(value, b.int(count)));
  if (isPowerOfTwo(divisor)) return shiftRight(x, ceilLog2(divisor));
  const range = 1n << BigInt(bitSize);
  const { multiplier, shift } = magic(divisor, bitSize, range - 1n);
  const high = b.umul_high(x, b.int(multiplier, bitSize));
  if (multiplier < range) return shiftRight(high, shift);
  // The multiplier has one bit more than a word, and `high` lacks that bit's share, which is `x`. The sum `x + high`
  // could overflow, so half of it is computed as `(x - high) / 2 + high`, and the shift is one less.
  return shiftRight(b.iadd(shiftRight(b.isub(x, high), 1), high), shift - 1);
}

function divideSigned(b: Builder, x: Value, divisor: bigint): Value {
  const { bitSize } = x;
  const shiftRight = (value: Value, count: number) => (count === 0 ? value : b.ishr(value, b.int(count)));
  if (isPowerOfTwo(divisor)) {
    const count = ceilLog2(divisor);
    const bias = b.ushr(shiftRight(x, count === 1 ? 0 : bitSize - 1), b.int(bitSize - count));
    return shiftRight(b.iadd(x, bias), count);
  }
  const half = 1n << BigInt(bitSize - 1);
  const { multiplier, shift } = magic(divisor, bitSize, half);
  const high = b.imul_high(x, b.int(multiplier, bitSize));
  const floor = shiftRight(multiplier < half ? high : b.iadd(high, x), shift);
  return b.isub(floor, shiftRight(x, bitSize - 1));
}
