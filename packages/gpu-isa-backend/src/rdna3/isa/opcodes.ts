import { compareOpcodes } from './tables/compare.js';
import { imageOpcodes } from './tables/image.js';
import { memoryOpcodes } from './tables/memory.js';
import { scalarOpcodes } from './tables/scalar.js';
import { vectorOpcodes } from './tables/vector.js';
import type { Opcode } from './opcode.js';

export const allOpcodes = [...scalarOpcodes, ...vectorOpcodes, ...compareOpcodes, ...memoryOpcodes, ...imageOpcodes];
type AnyRow = (typeof allOpcodes)[number];
export type OpcodeName = AnyRow['name'];

const byName = Object.create(null) as Record<string, Opcode>;
for (const opcode of allOpcodes) byName[opcode.name] = opcode;

/**
 * Every instruction, by mnemonic. The rows are on this object's prototype: V8 treats a prototype's fields as constants,
 * where it would search a table this large at each use.
 */
export const op = Object.create(byName) as { readonly [Row in AnyRow as Row['name']]: Opcode<Row['format']> };

/** A table with something for some of the instructions. */
export function byOpcode<T>(entries: Partial<Record<OpcodeName, T>>): ReadonlyMap<Opcode, T> {
  return new Map(Object.entries(entries).map(([name, value]) => [byName[name], value]));
}

/** Likewise, where several instructions share an entry. */
export function byOpcodes<T>(entries: readonly (readonly [readonly OpcodeName[], T])[]): ReadonlyMap<Opcode, T> {
  return new Map(entries.flatMap(([names, value]) => names.map((name) => [byName[name], value] as const)));
}
