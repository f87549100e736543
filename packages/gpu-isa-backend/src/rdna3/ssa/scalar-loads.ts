import { op, type Opcode } from '../isa/index.js';

/** The widths of the scalar loads, in words. */
export const scalarWidths = [1, 2, 4, 8, 16];
const fromPointers = [op.s_load_b32, op.s_load_b64, op.s_load_b128, op.s_load_b256, op.s_load_b512];
// prettier-ignore
const fromBuffers = [
  op.s_buffer_load_b32, op.s_buffer_load_b64, op.s_buffer_load_b128, op.s_buffer_load_b256, op.s_buffer_load_b512,
];

/** The load of `width` words from a pointer, whose base has two words, or from a buffer, whose descriptor has four. */
export const scalarLoadOpcode = (baseWords: number, width: number): Opcode<'SMEM'> =>
  (baseWords === 4 ? fromBuffers : fromPointers)[31 - Math.clz32(width)];
