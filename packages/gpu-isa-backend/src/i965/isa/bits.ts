/** Fields of an instruction, whose bits are numbered across its 32-bit words. */

export type Field = readonly [low: number, count: number];

export function readField(words: ArrayLike<number>, [low, count]: Field): number {
  const [index, shift] = [low >> 5, low & 31];
  const bits = (words[index] >>> shift) | (shift + count > 32 ? words[index + 1] << (32 - shift) : 0);
  return bits & (-1 >>> (32 - count));
}

/** The field must be zero before. */
export function writeField(words: Int32Array, [low, count]: Field, value: number | boolean): void {
  const [index, shift, bits] = [low >> 5, low & 31, Number(value)];
  if (count < 32 && bits >>> count !== 0) throw new RangeError(`${bits} does not fit the ${count} bits at ${low}`);
  words[index] |= bits << shift;
  if (shift + count > 32) words[index + 1] |= bits >>> (32 - shift);
}
