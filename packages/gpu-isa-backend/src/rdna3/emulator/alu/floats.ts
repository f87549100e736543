/** Floating-point arithmetic that JavaScript lacks. */

const cell = new DataView(new ArrayBuffer(8));

export function doubleFromWords(low: number, high: number): number {
  cell.setInt32(0, high);
  cell.setInt32(4, low);
  return cell.getFloat64(0);
}

/** Word 0 is the low one. */
export function wordOfDouble(value: number, word: number): number {
  cell.setFloat64(0, value);
  return cell.getInt32(4 - 4 * word);
}

export function singleFromBits(bits: number): number {
  cell.setInt32(0, bits);
  return cell.getFloat32(0);
}

export function bitsOfSingle(value: number): number {
  cell.setFloat32(0, value);
  return cell.getInt32(0);
}

export const isNegative = (value: number): boolean => value < 0 || Object.is(value, -0);
export const isOrdinary = (value: number): boolean => value !== 0 && Number.isFinite(value);

/** By width in bits. */
export const smallestNormal = (bits: number): number => (bits === 16 ? 2 ** -14 : bits === 32 ? 2 ** -126 : 2 ** -1022);

export function roundToEven(value: number): number {
  const rounded = Math.round(value);
  if (rounded - value !== 0.5 || rounded % 2 === 0) return rounded;
  return rounded - 1;
}

const powerOfTwo = (exponent: number): number => doubleFromWords(0, (exponent + 1023) << 20);

/** The `e` for which the magnitude is in [2^(e - 1), 2^e); 0 for zero, infinity and NaN. */
export function exponentOf(value: number): number {
  if (!isOrdinary(value)) return 0;
  const field = (wordOfDouble(value, 1) >> 20) & 0x7ff;
  return field === 0 ? exponentOf(value * 2 ** 64) - 64 : field - 1022;
}

/** `value` × 2^`exponent`, rounded once. */
export function scale(value: number, exponent: number): number {
  const total = Math.max(-2200, Math.min(exponent, 2200));
  const whole = Math.trunc(total / 1000);
  let result = value * powerOfTwo(total - 1000 * whole);
  for (let step = 0; step < Math.abs(whole); step++) result *= whole < 0 ? 2 ** -1000 : 2 ** 1000;
  return result;
}

export function halfFromBits(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 0x3ff;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -24 : (fraction + 0x400) * powerOfTwo(exponent - 25));
}

export function bitsOfHalf(value: number, towardZero = false): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = isNegative(value) ? 0x8000 : 0;
  const magnitude = Math.abs(value);
  if (magnitude >= 2 ** 16) return sign | (towardZero && magnitude < Infinity ? 0x7bff : 0x7c00);
  const exponent = magnitude < 2 ** -14 ? -13 : exponentOf(magnitude);
  const units = magnitude * powerOfTwo(11 - exponent);
  return sign | (((exponent + 13) << 10) + (towardZero ? Math.floor(units) : roundToEven(units)));
}

/** What rounding lost from `sum`, which is `a + b`. */
function sumError(a: number, b: number, sum: number): number {
  const part = sum - a;
  return a - (sum - part) + (b - part);
}

/** The product of two singles is exact as a double, so only a sum that lands midway between singles can go wrong. */
export function fma32(a: number, b: number, c: number): number {
  const sum = a * b + c;
  const rounded = Math.fround(sum);
  const other = sum + (sum - rounded);
  if (other === sum || Math.fround(other) !== other || !Number.isFinite(other)) return rounded;
  return sumError(a * b, c, sum) * (other - rounded) > 0 ? other : rounded;
}

function upperHalf(value: number): number {
  const spread = value * (2 ** 27 + 1);
  return spread - (spread - value);
}

const isModerate = (value: number): boolean => Math.abs(value) > 2 ** -400 && Math.abs(value) < 2 ** 400;

export function fma64(a: number, b: number, c: number): number {
  if (!isOrdinary(a) || !isOrdinary(b)) return a * b + c;
  if (!isOrdinary(c)) return c === 0 ? a * b : c;
  if (!isModerate(a) || !isModerate(b) || !isModerate(c)) return fmaOnIntegers(a, b, c);
  // The exact result is sum + tail + lost. Rounding the tail to odd keeps the last addition from rounding twice.
  const product = a * b;
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const productError = aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
  const sum = product + c;
  const error = sumError(product, c, sum);
  const tail = error + productError;
  const lost = sumError(error, productError, tail);
  if (lost === 0 || wordOfDouble(tail, 0) & 1) return sum + tail;
  cell.setFloat64(0, tail);
  cell.setBigInt64(0, cell.getBigInt64(0) + (lost > 0 === tail > 0 ? 1n : -1n));
  return sum + cell.getFloat64(0);
}

/** A finite double, in units of 2^-1074. */
export function units(value: number): bigint {
  const shift = Math.max(exponentOf(value) - 53, -1074);
  return BigInt(scale(value, -shift)) << BigInt(shift + 1074);
}

function fmaOnIntegers(a: number, b: number, c: number): number {
  const exact = units(a) * units(b) + (units(c) << 1074n);
  const magnitude = exact < 0n ? -exact : exact;
  const dropped = BigInt(Math.max(magnitude.toString(2).length - 53, 1074));
  const rounded = (magnitude + (1n << (dropped - 1n)) - 1n + ((magnitude >> dropped) & 1n)) >> dropped;
  return scale(exact < 0n ? -Number(rounded) : Number(rounded), Number(dropped) - 2148);
}
