/** The encodings of bfloat16 and of the 8-bit floats. All have a sign, an exponent and a mantissa, and denormals. */
import type { SmallFloat } from '@tepui/core';

export interface SmallFloatFormat {
  readonly bitSize: 8 | 16;
  readonly mantissaBits: number;
  readonly bias: number;
  /** The bits of the largest finite number. The next are infinity if the format has it, and all others NaN. */
  readonly largest: number;
  readonly hasInfinity: boolean;
  readonly nan: number;
}

export const smallFloatFormats: Readonly<Record<SmallFloat, SmallFloatFormat>> = {
  bfloat16: { bitSize: 16, mantissaBits: 7, bias: 127, largest: 0x7f7f, hasInfinity: true, nan: 0x7fc0 },
  e5m2: { bitSize: 8, mantissaBits: 2, bias: 15, largest: 0x7b, hasInfinity: true, nan: 0x7e },
  e4m3: { bitSize: 8, mantissaBits: 3, bias: 7, largest: 0x7e, hasInfinity: false, nan: 0x7f },
};

export function decodeSmallFloat(bits: number, type: SmallFloat): number {
  const { bitSize, mantissaBits, bias, largest, hasInfinity } = smallFloatFormats[type];
  const sign = bits >> (bitSize - 1) ? -1 : 1;
  const magnitude = bits & ((1 << (bitSize - 1)) - 1);
  if (magnitude > largest) return hasInfinity && magnitude === largest + 1 ? sign * Infinity : NaN;
  const exponent = Math.max(magnitude >> mantissaBits, 1);
  return sign * (magnitude - ((exponent - 1) << mantissaBits)) * 2 ** (exponent - bias - mantissaBits);
}

/** `x`, or the largest finite number of its sign if it is beyond that. */
export function saturate(x: number, type: SmallFloat): number {
  const most = decodeSmallFloat(smallFloatFormats[type].largest, type);
  return Math.min(Math.max(x, -most), most);
}
