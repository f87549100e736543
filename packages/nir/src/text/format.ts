/** What the printer and the parser agree on. */
import { Access } from '@tepui/core';
import { FloatControls } from '../ir/instr.js';
import { Memory } from '../ops/indices.js';
import { parseAttributes } from './attributes.js';
import type { Scanner } from './scanner.js';

/** A change that makes older text mean something else, or nothing, needs a new version and a migration. */
export const textVersion = 1;

export const channelLetters = 'xyzwefghijklmnop';

/** The attributes that are bit sets, and are written as lists of names. */
const bitSets = new Map<string, Readonly<Record<string, number>>>([
  ['access', Access],
  ['memory', Memory],
  ['controls', FloatControls],
]);

export function spellBitSets(data: object): object {
  const entries = Object.entries(data).map(([key, value]: [string, unknown]): [string, unknown] => {
    const bits = bitSets.get(key);
    if (!bits || typeof value !== 'number') return [key, value];
    return [key, Object.keys(bits).filter((name) => value & bits[name])];
  });
  return Object.fromEntries(entries);
}

/** Reads attributes of the keys and kinds that `known` has, if there are any. */
export function parseKnownAttributes(scanner: Scanner, known: object): Record<string, unknown> {
  if (scanner.peek() !== '{') return {};
  const data = parseAttributes(scanner, spellBitSets(known));
  const entries = Object.entries(data).map(([key, value]: [string, unknown]): [string, unknown] => {
    const bits = bitSets.get(key);
    if (!bits || !Array.isArray(value)) return [key, value];
    const bit = (name: string) =>
      Object.hasOwn(bits, name) ? bits[name] : scanner.unknown('flag', name, Object.keys(bits));
    return [key, value.reduce<number>((set, name) => set | bit(String(name)), 0)];
  });
  return Object.fromEntries(entries);
}
