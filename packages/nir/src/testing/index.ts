/** Tests for passes, in any framework: NIR text in and out, and a run on the interpreter before and after. */
export { behaviourOf } from './behaviour.js';
export { checkPass, runSteps } from './check.js';

// For `debug`.
/** @internal */
export { Baseline, type BaselineOptions } from './baseline.js';
