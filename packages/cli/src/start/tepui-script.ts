/** The entry of the scripts for `tepui compile`. */
export { main } from '../index.js';
export { allowJitTuning } from '../tune-jit.js';
