import type { Bits, BitSize } from '@tepui/core';
import { decodeFloat, decodeInt, encodeFloat, encodeInt } from '../ops/scalars.js';

/**
 * A constant has no type, so it is written as whatever it most likely is. Every spelling reads back to the same bits.
 */
export function printLiteral(bits: Bits, bitSize: BitSize): string {
  if (bitSize === 1) return bits ? 'true' : 'false';
  const integer = decodeInt(bits, bitSize);
  if (integer > -65536 && integer < (bitSize > 16 ? 1 << 24 : 4096) && (integer >= 0 || bitSize !== 16)) {
    return String(integer);
  }
  const float = bitSize >= 16 ? decodeFloat(bits, bitSize) : NaN;
  if (!(Math.abs(float) >= 1e-6 && Math.abs(float) <= 1e9)) return `0x${bits.toString(16)}`;
  let digits = 1;
  while (encodeFloat(Number(float.toPrecision(digits)), bitSize) !== bits) digits++;
  const text = String(Number(float.toPrecision(digits)));
  return text.includes('.') ? text : `${text}.0`;
}

export function parseLiteral(text: string, bitSize: BitSize): Bits | undefined {
  if (bitSize === 1) return text === 'true' ? 1 : text === 'false' ? 0 : undefined;
  if (/^(?:-?\d{1,20}|0x[\da-f]{1,16})$/i.test(text)) {
    const value = BigInt(text);
    return value === BigInt.asUintN(bitSize, value) || value === BigInt.asIntN(bitSize, value)
      ? encodeInt(value, bitSize)
      : undefined;
  }
  return bitSize >= 16 && /^-?\d+\.\d*(?:e[+-]?\d+)?$/.test(text) ? encodeFloat(Number(text), bitSize) : undefined;
}
