/**
 * The program linker. It takes the stages of a program as NIR, before any pass has run, gives their inputs, outputs and
 * resources locations and bindings, checks the driver's limits, and makes the reflection. It is no pass: those that
 * optimise across stages, later on, are in `../link/`.
 */
export type { ResourceLimits } from './limits.js';
export { linkProgram, type LinkOptions } from './link-program.js';
