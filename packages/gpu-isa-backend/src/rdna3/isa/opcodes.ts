import { compareOpcodes } from './tables/compare.js';
import { memoryOpcodes } from './tables/memory.js';
import { scalarOpcodes } from './tables/scalar.js';
import { vectorOpcodes } from './tables/vector.js';
import type { Opcode } from './opcode.js';

export const allOpcodes = [...scalarOpcodes, ...vectorOpcodes, ...compareOpcodes, ...memoryOpcodes];
export type OpcodeName = (typeof allOpcodes)[number]['name'];

const byName = Object.create(null) as Record<OpcodeName, Opcode>;
for (const opcode of allOpcodes) byName[opcode.name] = opcode;

/** Every instruction, by mnemonic. They are inherited, since V8 folds a prototype's fields, but looks up a large table's. */
export const op = Object.create(byName) as Readonly<Record<OpcodeName, Opcode>>;

/** For a mnemonic that is put together from parts, and may not exist. */
export const opcodeNamed = (name: string): Opcode | undefined => byName[name as OpcodeName];
