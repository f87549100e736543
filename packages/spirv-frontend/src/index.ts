/**
 * SPIR-V to NIR, one entry point at a time.
 *
 * `module/` reads what stands outside functions. `control-flow/` turns a function's blocks into a tree that NIR can
 * hold, and `function/` builds it, keeping the aggregates and pointers that NIR has no values for. `instructions/` has
 * a handler for each opcode, by topic. Every operand is checked as it is used, so a malformed module ends in a
 * diagnostic and not in invalid NIR.
 */
export { spirvToNir, type SpirvOptions } from './translate.js';
