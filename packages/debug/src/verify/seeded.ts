import type { Bits, BitSize, NumberClass } from '@tepui/core';
import { encodeScalar } from '@tepui/nir';

/** A number in [0, 1) that depends on all its arguments, and on nothing else. */
export function hash(...keys: readonly number[]): number {
  let state = 0x811c9dc5;
  for (const key of keys) {
    state = Math.imul(state ^ key, 0x85ebca6b);
    state = Math.imul(state ^ (state >>> 15), 0xc2b2ae35);
    state ^= state >>> 13;
  }
  return (state >>> 0) / 2 ** 32;
}

export function nameKey(name: string): number {
  return hash(...Array.from(name, (letter) => letter.charCodeAt(0))) * 2 ** 32;
}

/**
 * A value such as shaders expect, from a number in [0, 1). Floats are of moderate size. Integers are small, since they
 * bound loops and index arrays.
 */
export function plausible(type: NumberClass, bitSize: BitSize, random: number): Bits {
  const values: Record<NumberClass, number> = {
    float: random < 0.25 ? -0.25 - 4 * random : 2 * random - 0.25,
    int: random < 0.125 ? -1 - Math.floor(random * 32) : Math.floor(random * 4),
    uint: Math.floor(random * 4),
    bool: Math.floor(random * 2),
  };
  return encodeScalar(values[type], type, bitSize);
}
