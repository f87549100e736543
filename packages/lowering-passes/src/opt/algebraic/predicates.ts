/** What a rule can ask of a variable, as `a:name`. It must hold in every channel that is read. */
import type { Bits, BitSize } from '@tepui/core';
import { constantBits, decodeFloat, encodeFloat, integerRange, type IntegerRange, type Value } from '@tepui/nir';
import { floatRange } from '../../shared/ranges.js';

/** A predicate that takes `other` is written `a:name[b]`, and gets the bits of the constant `b` in the same channel. */
export type Predicate = (value: Value, channel: number, other: Bits) => boolean;

function integer(test: (bits: bigint, bitSize: number) => boolean): Predicate {
  return (value, channel) => {
    const bits = constantBits(value, channel);
    return bits !== undefined && test(BigInt(bits), value.bitSize);
  };
}

function ranged(test: (range: IntegerRange) => boolean): Predicate {
  return (value, channel) => value.bitSize === 32 && test(integerRange(value, channel));
}

function rangedAgainst(test: (range: IntegerRange, other: number) => boolean): Predicate {
  return (value, channel, other) => value.bitSize === 32 && test(integerRange(value, channel), Number(other));
}

function float(test: (x: number, bitSize: BitSize) => boolean): Predicate {
  const against = floatAgainst(test);
  return (value, channel) => against(value, channel, 0);
}

function floatAgainst(test: (x: number, bitSize: BitSize, other: number) => boolean): Predicate {
  return (value, channel, other) => {
    const { bitSize } = value;
    const bits = constantBits(value, channel);
    return bits !== undefined && test(decodeFloat(bits, bitSize), bitSize, decodeFloat(other, bitSize));
  };
}

const rounded = (x: number, bitSize: BitSize): number => decodeFloat(encodeFloat(x, bitSize), bitSize);
const leastNormal = (bitSize: BitSize): number => 2 ** (bitSize === 16 ? -14 : bitSize === 32 ? -126 : -1022);

/** Whether `x` fits the format with all its precision: it neither overflows nor underflows. */
function isNormal(x: number, bitSize: BitSize): boolean {
  return Math.abs(x) >= leastNormal(bitSize) && Number.isFinite(rounded(x, bitSize));
}

function isPowerOfTwo(bits: bigint): boolean {
  return bits !== 0n && (bits & (bits - 1n)) === 0n;
}

export const predicates: Readonly<Record<string, Predicate>> = {
  variable: (value) => value.kind !== 'const',
  undefined: (value) => value.kind === 'undef',
  powerOfTwo: integer(isPowerOfTwo),
  /** Ones from bit 0 up, and below the top bit. */
  lowMask: integer((bits, bitSize) => bits !== 0n && isPowerOfTwo(bits + 1n) && bits >> BigInt(bitSize - 1) === 0n),
  /** Two of these add up to less than 32. */
  below16: integer((bits) => bits < 16n),
  /** A power of two whose reciprocal is exact at every float size: the bound on the exponent is that of 16 bits. */
  floatPowerOfTwo: float((x) => {
    const exponent = Math.log2(Math.abs(x));
    return Number.isInteger(exponent) && Math.abs(exponent) < 14;
  }),
  finite: float(Number.isFinite),
  /** It and its reciprocal are normal. A `huge` number's reciprocal underflows, and a `denormal` one's may overflow. */
  invertible: float((x, bitSize) => isNormal(x, bitSize) && isNormal(1 / x, bitSize)),
  huge: float((x, bitSize) => isNormal(x, bitSize) && !isNormal(1 / x, bitSize)),
  denormal: float((x, bitSize) => x !== 0 && Math.abs(x) < leastNormal(bitSize)),
  /** Its product with the other constant is normal. */
  mergesWith: floatAgainst((x, bitSize, other) => isNormal(x * other, bitSize)),
  /** `other + (x - other)` is exactly `x`, although both steps round. */
  reachedFrom: floatAgainst((x, bitSize, other) => rounded(rounded(x - other, bitSize) + other, bitSize) === x),
  /** As an integer, its top bit is clear. */
  fits31: ranged(({ max }) => max < 2 ** 31),
  zeroOrOne: ranged(({ max }) => max <= 1),
  /** These compare as unsigned integers. */
  below: rangedAgainst(({ max }, limit) => max < limit),
  atMost: rangedAgainst(({ max }, limit) => max <= limit),
  /** `within`: no bit outside the mask can be set. `outside`: none inside it can. `narrowerThan`: fits `count` bits. */
  within: rangedAgainst(({ bits }, mask) => (bits & ~mask) === 0),
  outside: rangedAgainst(({ bits }, mask) => (bits & mask) === 0),
  narrowerThan: rangedAgainst(({ bits }, count) => bits >>> count === 0),
  /** It is no NaN. Fast math takes that for granted. */
  number: (value, channel) => value.block.fn.shader.info.fastMath === true || !floatRange(value, channel).mayBeNan,
  /** These three allow NaN and -0. */
  notNegative: (value, channel) => floatRange(value, channel).low >= 0,
  atMostOne: (value, channel) => floatRange(value, channel).high <= 1,
  unit(value, channel) {
    const { low, high } = floatRange(value, channel);
    return low >= 0 && high <= 1;
  },
};
