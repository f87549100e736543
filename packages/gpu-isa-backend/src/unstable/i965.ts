/** The target, and its encoder and decoder, with which the suites hold it against other tools. */
export * from '../i965/index.js';
export { compact, decodeProgram } from '../i965/isa/compaction.js';
export { encode } from '../i965/isa/encoding.js';
export { printInstruction } from '../i965/isa/print.js';
