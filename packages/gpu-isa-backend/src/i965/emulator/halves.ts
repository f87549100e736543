/** Half-precision floats, for `f32to16` and `f16to32`. */

/** Rounds to nearest, and a tie to even. */
export function toHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const exponent = Math.min(Math.max(Math.floor(Math.log2(Math.abs(value))), -14), 16);
  const units = Math.abs(value) * 2 ** (10 - exponent);
  const rounded = units % 1 === 0.5 ? 2 * Math.round(units / 2) : Math.round(units);
  return sign | Math.min(1024 * (exponent + 14) + rounded, 0x7c00);
}

export function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
}
