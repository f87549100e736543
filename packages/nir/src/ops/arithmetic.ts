/** The arithmetic behind the opcode table that takes more than a line. */
import { binaryExponent, decodeFloat, encodeFloat } from './scalars.js';

/** `x` as an integer times a power of two. */
function decompose(x: number): [significand: bigint, exponent: number] {
  const exponent = Math.max(binaryExponent(x), -1022) - 52;
  return [BigInt(scale(x, -exponent)), exponent];
}

/** `x * 2 ** exponent`, in steps that keep the power itself finite. */
export function scale(x: number, exponent: number): number {
  const clamped = Math.max(-2200, Math.min(2200, exponent));
  const third = Math.trunc(clamped / 3);
  return x * 2 ** third * 2 ** third * 2 ** (clamped - 2 * third);
}

/**
 * The leading `width` bits of `x`, the last of them set if anything was dropped. Rounding that result to two or more
 * bits fewer gives what rounding `x` itself would.
 */
export function roundToOdd(x: bigint, width: number): bigint {
  const magnitude = x < 0n ? -x : x;
  const excess = BigInt(Math.max(magnitude.toString(2).length - width, 0));
  const kept = magnitude >> excess;
  const sticky = kept << excess === magnitude ? kept : kept | 1n;
  return (x < 0n ? -sticky : sticky) << excess;
}

/** `a * b + c` with one rounding, once the caller has rounded the result to `bitSize`. */
export function fusedMultiplyAdd(a: number, b: number, c: number, bitSize: number): number {
  const product = a * b;
  const sum = product + c;
  // The true product is finite, even where a double cannot hold it.
  if (Number.isFinite(a) && Number.isFinite(b) && !Number.isFinite(c)) return c;
  if (bitSize === 64) return [a, b, c].every(Number.isFinite) && a !== 0 && b !== 0 ? exactFma(a, b, c) : sum;
  // The product of two 16- or 32-bit floats is exact in a double. The sum is rounded twice, here and by the caller,
  // which goes wrong only if it lands exactly halfway between two narrow floats. So compute the sum's rounding error,
  // and move such a sum one step towards the true value.
  const fromProduct = sum - c;
  const error = product - fromProduct + (c - (sum - fromProduct));
  if (error === 0 || !Number.isFinite(sum) || (sum * 2 ** (25 - binaryExponent(sum))) % 1 !== 0) return sum;
  return decodeFloat(BigInt(encodeFloat(sum, 64)) + (error > 0 === sum > 0 ? 1n : -1n), 64);
}

/** The sum of the products of some pairs of finite numbers, as an integer times a power of two. */
export function exactSum(...pairs: [number, number][]): [significand: bigint, exponent: number] {
  const products = pairs.map((pair) => pair.map(decompose)).map(([[x, ex], [y, ey]]) => [x * y, ex + ey] as const);
  const least = Math.min(...products.map(([, exponent]) => exponent));
  return [products.reduce((sum, [product, exponent]) => sum + (product << BigInt(exponent - least)), 0n), least];
}

function exactFma(a: number, b: number, c: number): number {
  const [sum, exponent] = exactSum([a, b], [c, 1]);
  const total = roundToOdd(sum, 60);
  const excess = Math.max(total.toString(2).length - 62, 0);
  return scale(Number(total >> BigInt(excess)), exponent + excess);
}

/** The exponent that leaves a significand in [0.5, 1); 0 for zero, infinity and NaN. */
export function frexpExponent(x: number): number {
  if (x === 0 || !Number.isFinite(x)) return 0;
  return Math.abs(x) < 1 ? binaryExponent(x * 2 ** 64) - 63 : binaryExponent(x) + 1;
}

/** Truncates towards zero and clamps to an integer of `bitSize` bits. NaN gives 0. */
export function saturatingTruncate(x: number, bitSize: number, signed: boolean): number | bigint {
  const limit = 2 ** (signed ? bitSize - 1 : bitSize);
  if (x >= limit) return BigInt(limit) - 1n;
  return Number.isNaN(x) ? 0 : Math.trunc(Math.max(x, signed ? -limit : 0));
}

export function multiplyHigh(a: number, b: number, bitSize: number): number {
  if (bitSize < 32) return Math.floor((a * b) / 2 ** bitSize);
  return Math.floor((a * (b >> 16) + Math.floor((a * (b & 0xffff)) / 65536) + (b >= 2 ** 31 ? a * 65536 : 0)) / 65536);
}

export function countBits(x: number | bigint): number {
  return x.toString(2).replaceAll('0', '').length;
}

/** The position of the highest set bit of a non-negative number, or -1. */
export function highestBit(x: bigint): number {
  return x === 0n ? -1 : x.toString(2).length - 1;
}

export function reverseBits(x: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((x >>> bit) & 1);
  return reversed;
}

/** A mask of the low `count` bits. */
export function lowBits(count: number): number {
  return count >= 32 ? -1 : (1 << count) - 1;
}

export function dotOfBytes(a: number, aIsSigned: boolean, b: number, bIsSigned: boolean): number {
  const top = (word: number, signed: boolean) => (signed ? word >> 24 : word >>> 24);
  return [0, 8, 16, 24].reduce((sum, shift) => sum + top(a << shift, aIsSigned) * top(b << shift, bIsSigned), 0);
}
