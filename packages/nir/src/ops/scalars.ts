/** Between the bits of a scalar and the number that they mean. */
import type { Bits, BitSize, NumberClass, SmallFloat } from '@tepui/core';
import { isSmallFloat } from '@tepui/core/unstable';
import { decodeSmallFloat, smallFloatFormats } from './small-floats.js';

/** A float or a narrow integer is a `number`, a 64-bit integer a `bigint`. */
export type Scalar = number | bigint | boolean;

// Scratch space for reinterpretation: nothing is kept in it between calls.
const scratch = new ArrayBuffer(8);
const asFloat32 = new Float32Array(scratch);
const asUint32 = new Uint32Array(scratch);
const asFloat64 = new Float64Array(scratch);
const asUint64 = new BigUint64Array(scratch);

export function roundHalfEven(x: number): number {
  const rounded = Math.round(x);
  if (rounded - x !== 0.5 || rounded % 2 === 0) return rounded;
  return rounded - 1;
}

export function halfToNumber(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const special = fraction === 0 ? Infinity : NaN;
  const magnitude =
    exponent === 31 ? special : exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return bits & 0x8000 ? -magnitude : magnitude;
}

export function numberToHalf(x: number, round: (x: number) => number = roundHalfEven): number {
  if (Number.isNaN(x)) return 0x7e00;
  const sign = x < 0 || Object.is(x, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(x);
  if (magnitude === Infinity) return sign | 0x7c00;
  const exponent = Math.max(binaryExponent(magnitude), -14);
  // A significand that rounds up to 2048 carries into the exponent, as it should.
  const bits = (exponent + 14) * 1024 + round(magnitude * 2 ** (10 - exponent));
  return sign | Math.min(bits, round === Math.trunc ? 0x7bff : 0x7c00);
}

/** Rounds to the nearest, ties to even. What is too large becomes infinity, or NaN in a format that has none. */
function encodeSmallFloat(x: number, type: SmallFloat): number {
  const { bitSize, mantissaBits, bias, largest, nan } = smallFloatFormats[type];
  if (Number.isNaN(x)) return nan;
  const sign = x < 0 || Object.is(x, -0) ? 1 << (bitSize - 1) : 0;
  const exponent = Math.max(binaryExponent(x), 1 - bias);
  const bits = ((exponent + bias - 1) << mantissaBits) + roundHalfEven(Math.abs(x) * 2 ** (mantissaBits - exponent));
  return sign | Math.min(bits, largest + 1);
}

/** The unbiased exponent field of a double. */
export function binaryExponent(x: number): number {
  asFloat64[0] = x;
  return ((asUint32[1] >>> 20) & 0x7ff) - 1023;
}

/** The number that a float's bits stand for. */
export function decodeFloat(bits: Bits, bitSize: BitSize): number {
  if (typeof bits === 'bigint') {
    asUint64[0] = bits;
    return asFloat64[0];
  }
  if (bitSize === 16) return halfToNumber(bits);
  asUint32[0] = bits;
  return asFloat32[0];
}

/** Rounds to the nearest, ties to even. */
export function encodeFloat(x: number, bitSize: BitSize): Bits {
  if (bitSize === 16) return numberToHalf(x);
  if (bitSize === 64) {
    asFloat64[0] = x;
    return asUint64[0];
  }
  asFloat32[0] = x;
  return asUint32[0];
}

/** Wraps to the size. */
export function encodeInt(x: Scalar, bitSize: BitSize): Bits {
  if (bitSize === 64) return BigInt.asUintN(64, BigInt(x));
  const low = typeof x === 'bigint' ? Number(BigInt.asUintN(32, x)) : Number(x);
  return bitSize === 32 ? low >>> 0 : low & ((1 << bitSize) - 1);
}

/** The signed integer that bits stand for: a bigint at 64 bits. */
export function decodeInt(bits: Bits, bitSize: BitSize): number | bigint {
  return typeof bits === 'bigint' ? BigInt.asIntN(64, bits) : (bits << (32 - bitSize)) >> (32 - bitSize);
}

/** A boolean decodes to 0 or 1. */
export function decodeScalar(bits: Bits, type: NumberClass, bitSize: BitSize): number | bigint {
  if (type === 'float') return decodeFloat(bits, bitSize);
  if (isSmallFloat(type)) return decodeSmallFloat(Number(bits), type);
  return type === 'int' ? decodeInt(bits, bitSize) : bits;
}

/** The bits of `x`, as a value of this class and size. */
export function encodeScalar(x: Scalar, type: NumberClass, bitSize: BitSize): Bits {
  if (isSmallFloat(type)) return encodeSmallFloat(Number(x), type);
  return type === 'float' ? encodeFloat(Number(x), bitSize) : encodeInt(x, bitSize);
}
