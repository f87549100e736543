/** 64-bit integer arithmetic on pairs of 32-bit words. */
import type { Builder, Value } from '@tepui/nir';

export type Pair = readonly [low: Value, high: Value];

export const split = (b: Builder, x: Value): Pair => [b.unpack_64_2x32_split_x(x), b.unpack_64_2x32_split_y(x)];
export const join = (b: Builder, [low, high]: Pair): Value => b.pack_64_2x32_split(low, high);
export const signOf = (b: Builder, word: Value): Value => b.ishr(word, b.int(31));

export function select(b: Builder, condition: Value, x: Pair, y: Pair): Pair {
  return [b.bcsel(condition, x[0], y[0]), b.bcsel(condition, x[1], y[1])];
}

export function add(b: Builder, x: Pair, y: Pair): Pair {
  return [b.iadd(x[0], y[0]), b.iadd(b.iadd(x[1], y[1]), b.uadd_carry(x[0], y[0]))];
}

export function subtract(b: Builder, x: Pair, y: Pair): Pair {
  return [b.isub(x[0], y[0]), b.isub(b.isub(x[1], y[1]), b.usub_borrow(x[0], y[0]))];
}

/** `sign` is a word of all ones, to negate, or of all zeros. */
export function applySign(b: Builder, x: Pair, sign: Value): Pair {
  return subtract(b, [b.ixor(x[0], sign), b.ixor(x[1], sign)], [sign, sign]);
}

export function absolute(b: Builder, x: Pair): Pair {
  return applySign(b, x, signOf(b, x[1]));
}

export function equal(b: Builder, x: Pair, y: Pair): Value {
  return b.iand(b.ieq(x[0], y[0]), b.ieq(x[1], y[1]));
}

export function less(b: Builder, x: Pair, y: Pair, signed: boolean): Value {
  const highLess = signed ? b.ilt(x[1], y[1]) : b.ult(x[1], y[1]);
  return b.ior(highLess, b.iand(b.ieq(x[1], y[1]), b.ult(x[0], y[0])));
}

const wideProduct = (b: Builder, x: Value, y: Value): Pair => [b.imul(x, y), b.umul_high(x, y)];

export function multiply(b: Builder, x: Pair, y: Pair): Pair {
  const [low, high] = wideProduct(b, x[0], y[0]);
  return [low, b.iadd(high, b.iadd(b.imul(x[0], y[1]), b.imul(x[1], y[0])))];
}

export function multiplyHigh(b: Builder, x: Pair, y: Pair, signed: boolean): Pair {
  const zero = b.int(0);
  // A product of two words, plus two more words, always fits in a pair.
  const plus = (pair: Pair, word: Value) => add(b, pair, [word, zero]);
  const first = plus(wideProduct(b, x[1], y[0]), b.umul_high(x[0], y[0]));
  const second = plus(wideProduct(b, x[0], y[1]), first[0]);
  const high = plus(plus(wideProduct(b, x[1], y[1]), first[1]), second[1]);
  if (!signed) return high;
  const ifNegative = (test: Pair, pair: Pair): Pair => [
    b.iand(signOf(b, test[1]), pair[0]),
    b.iand(signOf(b, test[1]), pair[1]),
  ];
  return subtract(b, subtract(b, high, ifNegative(x, y)), ifNegative(y, x));
}

const crossesWords = (b: Builder, count: Value) => b.ine(b.iand(count, b.int(32)), b.int(0));

// The bits that change words move by `32 - count`, in two steps, since a single shift would wrap at a count of 0.

export function shiftLeft(b: Builder, [low, high]: Pair, count: Value): Pair {
  const shifted = b.ishl(low, count);
  const carried = b.ushr(b.ushr(low, b.int(1)), b.inot(count));
  return select(b, crossesWords(b, count), [b.int(0), shifted], [shifted, b.ior(b.ishl(high, count), carried)]);
}

export function shiftRight(b: Builder, [low, high]: Pair, count: Value, signed: boolean): Pair {
  const shifted = signed ? b.ishr(high, count) : b.ushr(high, count);
  const carried = b.ishl(b.ishl(high, b.int(1)), b.inot(count));
  const fill = signed ? signOf(b, high) : b.int(0);
  return select(b, crossesWords(b, count), [shifted, fill], [b.ior(b.ushr(low, count), carried), shifted]);
}

/** `| 32` moves a position to the high word, and leaves the -1 of an empty word alone. */
export function highestBit(b: Builder, [low, high]: Pair): Value {
  return b.imax(b.ufind_msb(low), b.ior(b.ufind_msb(high), b.int(32)));
}

export function lowestBit(b: Builder, [low, high]: Pair): Value {
  return b.umin(b.find_lsb(low), b.ior(b.find_lsb(high), b.int(32)));
}
