/**
 * The SPIR-V format, with no opinion on what a module means. A `Module` is a header and a flat list of instructions;
 * the binary reader and the assembler make one, and the writer and the disassembler take one. Opcodes and enumerants
 * go by their names in Khronos' grammar, which the type checker knows.
 */
export { assemble } from './assemble.js';
export { isSpirv, readModule, writeModule } from './binary.js';
export { disassemble } from './disassemble.js';
export { enumName, enumValue, type Enumerant, type Enumeration, type Enumerations, type Op } from './grammar.js';
export { decodeString, encodeString, type Instruction, type Module } from './module.js';
