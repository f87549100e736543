import { compareOpcodes } from './tables/compare.js';
import { memoryOpcodes } from './tables/memory.js';
import { scalarOpcodes } from './tables/scalar.js';
import { vectorOpcodes } from './tables/vector.js';
import type { Opcode } from './opcode.js';

export type OpcodeName =
  keyof typeof scalarOpcodes | keyof typeof vectorOpcodes | keyof typeof compareOpcodes | keyof typeof memoryOpcodes;

/** Every instruction, by mnemonic. */
export const op: Readonly<Record<OpcodeName, Opcode>> = {
  ...scalarOpcodes,
  ...vectorOpcodes,
  ...compareOpcodes,
  ...memoryOpcodes,
};

/** For a mnemonic that is put together from parts, and may not exist. */
export const opcodeNamed = (name: string): Opcode | undefined => (op as Readonly<Record<string, Opcode>>)[name];
