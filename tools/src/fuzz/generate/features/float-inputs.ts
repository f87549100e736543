/**
 * Two tables of floats that are not small whole numbers. Each has a twin with the same contents, so that a program
 * can cancel two terms without the compiler knowing that they are equal.
 */
import { times, type Random } from '../../random.js';
import { Binding } from '../bindings.js';
import type { Feature } from './feature.js';

const rowCount = 16;

/** `wild` has 8 significant bits, so that a product of two is exact, and specials in its second half. `fine` has 24. */
export function floatContents(random: Random): Float32Array {
  const signed = (magnitude: number): number => (random.chance(0.5) ? magnitude : -magnitude);
  const wild = times(4 * rowCount, (at) =>
    at >= 2 * rowCount && random.chance(0.4)
      ? random.pick([NaN, NaN, signed(Infinity), signed(Infinity), 0, 1])
      : signed(random.between(1, 255) * 2 ** random.between(-12, 22)),
  );
  const fine = times(4 * rowCount, () => signed((1 + random.word() / 2 ** 32) * 2 ** random.between(-24, 8)));
  return Float32Array.from([...wild, ...wild, ...fine, ...fine]);
}

/** `bitsOf` gives a float's bits, but for what no rule decides: the sign of a zero, and which NaN it is. */
export const floatInputs: Feature = {
  globals: [
    {
      text: `layout(binding = ${Binding.floats}, std140) uniform Floats {
  vec4 wild[${rowCount}], wildTwin[${rowCount}], fine[${rowCount}], fineTwin[${rowCount}];
};
int bitsOf(float x) {
  int magnitude = floatBitsToInt(x) & 0x7fffffff;
  return magnitude == 0 ? 0 : magnitude > 0x7f800000 ? 1 : floatBitsToInt(x);
}`,
    },
  ],
};

/** A subscript of a table, which mostly differs between invocations. */
export function anyRow(random: Random, { finite = false } = {}): string {
  const count = finite ? rowCount / 2 : rowCount;
  const offset = random.below(count);
  return random.chance(0.2) ? `[${offset}]` : `[(given[${random.below(4)}] + ${offset}) & ${count - 1}]`;
}

export const anyElement = (random: Random): string => `${anyRow(random)}[${random.below(4)}]`;
