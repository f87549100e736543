/** The kinds of data that a program is tried on. */
import type { Bits, BitSize, NumberClass } from '@tepui/core';
import { encodeFloat, encodeInt } from '../../ops/scalars.js';

export interface ScalarType {
  readonly class: NumberClass;
  readonly bitSize: BitSize;
}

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

/** One key that stands for several. */
export const keyOf = (...keys: readonly number[]): number => hash(...keys) * 2 ** 32;

export const nameKey = (name: string): number => keyOf(...Array.from(name, (letter) => letter.charCodeAt(0)));

export const pick = <T>(choices: readonly T[], random: number): T => choices[Math.floor(random * choices.length)];

/** Each makes a value from two independent numbers in [0, 1). */
type Floats = (a: number, b: number) => number;
type Integers = (a: number, b: number, type: ScalarType) => number | bigint;

/** Sums and products of a few of these are exact, and they often tie. */
const halves: Floats = (a) => Math.floor(a * 11) / 2 - 2;
const moderate: Floats = (a, b) => (b < 0.3 ? -1 : 1) * (0.05 + 1.7 * a);
const spread: Floats = (a, b) => (b < 0.4 ? -1 : 1) * 2 ** (22 * a - 8);
const cancelling: Floats = (a, b) => (b < 0.5 ? moderate(a, 2 * b) : a < 0.25 ? -8e6 : 8e6);

const below =
  (limit: number): Integers =>
  (a) =>
    Math.floor(a * limit);
const signed: Integers = (a, _, type) => Math.floor(a * 12) - (type.class === 'int' ? 4 : 0);
const negative: Integers = (a, _, type) => (type.class === 'int' ? -1 : 1) * (1 + Math.floor(a * 7));
/** Any bits, and often those at which the signed and the unsigned readings part. */
export const anyInteger: Integers = (a, b, { bitSize }) => {
  const top = 1n << BigInt(bitSize - 1);
  const word = (key: number) => BigInt(keyOf(a * 2 ** 32, key));
  return b < 0.3 ? pick([-1n, top, top - 1n, top >> 1n], a) : (word(0) << 32n) | word(1);
};
const wideIn =
  (share: number): Integers =>
  (a, b, type) =>
    b < share ? anyInteger(a, b / share, type) : below(4)(a, b, type);

export interface Seed {
  readonly id: number;
  readonly floats: Floats;
  /** They are small in most seeds, since they bound loops and index arrays. */
  readonly integers: Integers;
  /** Sums and products of its floats are rarely exact. */
  readonly rounds?: boolean;
  readonly hasNan?: boolean;
  /** The inputs of a quad are close together, so that it branches as one and samples the finer mip levels. */
  readonly isSmooth?: boolean;
  readonly hasHelpers?: boolean;
  /** All storage buffers that may alias are one. */
  readonly aliases?: boolean;
}

const rows: readonly Omit<Seed, 'id'>[] = [
  { floats: halves, integers: signed, hasHelpers: true },
  { floats: moderate, integers: below(4), rounds: true, isSmooth: true },
  { floats: halves, integers: below(2), isSmooth: true },
  { floats: (a) => -0.5 - Math.floor(a * 4) / 2, integers: negative },
  { floats: halves, integers: wideIn(0.8) },
  { floats: halves, integers: (a) => -1 - Math.floor(a * 100) },
  { floats: spread, integers: below(40), rounds: true },
  { floats: cancelling, integers: wideIn(0.1), rounds: true },
  {
    floats: (a, b) => (b < 0.2 ? pick([NaN, Infinity, -Infinity], a) : halves(a, b)),
    integers: below(3),
    hasNan: true,
  },
  { floats: (a, b) => (b < 0.75 ? NaN : halves(a, b)), integers: below(2), hasNan: true },
  { floats: halves, integers: below(4), aliases: true },
];

export const seeds: readonly Seed[] = rows.map((row, id) => ({ id, ...row }));

export function seededFloat({ id, floats }: Seed, key: number): number {
  return floats(hash(id, key, 0), hash(id, key, 1));
}

export function seededBits(seed: Seed, type: ScalarType, key: number): Bits {
  if (type.class === 'float') return encodeFloat(seededFloat(seed, key), type.bitSize);
  const [a, b] = [hash(seed.id, key, 0), hash(seed.id, key, 1)];
  return type.class === 'bool' ? Number(a < 0.5) : encodeInt(seed.integers(a, b, type), type.bitSize);
}
