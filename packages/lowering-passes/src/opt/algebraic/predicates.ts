/** What a rule can ask of a variable, as `a:name`. It must hold in every channel that is read. */
import { constantBits, decodeFloat, integerRange, type IntegerRange, type Value } from '@tepui/nir';
import { floatRange } from '../../shared/ranges.js';

/** `other` is the constant that `a:name[b]` names, in the same channel. */
export type Predicate = (value: Value, channel: number, other: number) => boolean;

function integer(test: (bits: bigint, bitSize: number) => boolean): Predicate {
  return (value, channel) => {
    const bits = constantBits(value, channel);
    return bits !== undefined && test(BigInt(bits), value.bitSize);
  };
}

function ranged(test: (range: IntegerRange, other: number) => boolean): Predicate {
  return (value, channel, other) => value.bitSize === 32 && test(integerRange(value, channel), other);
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
  /** Its reciprocal is exact. */
  floatPowerOfTwo(value, channel) {
    const bits = constantBits(value, channel);
    const exponent = bits === undefined ? NaN : Math.log2(Math.abs(decodeFloat(bits, value.bitSize)));
    return Number.isInteger(exponent) && Math.abs(exponent) < 14;
  },
  /** As an integer, its top bit is clear. */
  natural: ranged(({ max }) => max < 2 ** 31),
  zeroOrOne: ranged(({ max }) => max <= 1),
  /** These compare as unsigned integers. */
  below: ranged(({ max }, limit) => max < limit),
  atMost: ranged(({ max }, limit) => max <= limit),
  /** It has no bit that the mask lacks; none that the mask has; none that outlasts a shift to the right. */
  within: ranged(({ bits }, mask) => (bits & ~mask) === 0),
  outside: ranged(({ bits }, mask) => (bits & mask) === 0),
  narrowerThan: ranged(({ bits }, count) => bits >>> count === 0),
  /** These two allow NaN and -0. */
  notNegative: (value, channel) => floatRange(value, channel).low >= 0,
  atMostOne: (value, channel) => floatRange(value, channel).high <= 1,
  unit(value, channel) {
    const { low, high } = floatRange(value, channel);
    return low >= 0 && high <= 1;
  },
};
