/** Fields of descriptors and hardware registers. */

/** The lowest bit, counted through all the words, and the width. A field may straddle two words. */
export type BitField = readonly [lowBit: number, width: number];

/** Reads a field of the words that start at `base`. */
export function readField(words: ArrayLike<number>, field: BitField, base = 0): number {
  const index = base + (field[0] >> 5);
  const shift = field[0] & 31;
  const spill = shift + field[1] > 32 ? words[index + 1] << (32 - shift) : 0;
  return (((words[index] >>> shift) | spill) & (-1 >>> (32 - field[1]))) >>> 0;
}

/** The value of a one-word register that has the given fields. The others are zero. */
export function packWord<Name extends string>(
  layout: Readonly<Record<Name, BitField>>,
  ...groups: Partial<Record<NoInfer<Name>, number>>[]
): number {
  let word = 0;
  let name: Name;
  for (const values of groups) {
    for (name in values as Record<Name, number>) {
      const field = layout[name];
      word |= checked(name, values[name] ?? 0, field) << field[0];
    }
  }
  return word >>> 0;
}

function checked(name: string, value: number, field: BitField): number {
  if (value >= 0 && value <= -1 >>> (32 - field[1])) return value;
  throw new RangeError(`${name} is ${value}, but has ${field[1]} bits`);
}

/** Makes `wordCount` words of the given fields. The others are zero. */
export function packFields<Name extends string>(
  layout: Readonly<Record<Name, BitField>>,
  values: Partial<Record<NoInfer<Name>, number>>,
  wordCount = 1,
): Uint32Array {
  const words = new Uint32Array(wordCount);
  for (const name of Object.keys(values) as Name[]) {
    const [lowBit, width] = layout[name];
    const value = checked(name, values[name] ?? 0, layout[name]);
    const shift = lowBit & 31;
    words[lowBit >> 5] |= value << shift;
    if (shift + width > 32) words[(lowBit >> 5) + 1] |= value >>> (32 - shift);
  }
  return words;
}
