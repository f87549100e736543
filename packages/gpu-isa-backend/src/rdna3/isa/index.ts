/**
 * The RDNA3 instruction set (gfx1100), as facts about the hardware: no compiler and no emulator is here. One
 * table row describes an instruction, and one layout an encoding, for the encoder, decoder and printer alike.
 */
export * from './bit-fields.js';
export * from './decode.js';
export * from './descriptors.js';
export * from './elf.js';
export * from './encode.js';
export * from './formats.js';
export * from './group-registers.js';
export * from './hints.js';
export * from './immediates.js';
export * from './instruction.js';
export * from './legality.js';
export * from './opcode.js';
export * from './opcodes.js';
export * from './operand.js';
export * from './print.js';
export { printLanePattern } from './print-modifiers.js';
export * from './registers.js';
export * from './relatives.js';
export * from './shape.js';
