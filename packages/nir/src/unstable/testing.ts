/** What `checkPass` is made of, for `@tepui/debug` and for the tests of our passes. */
export * from '../testing/index.js';

export { Baseline, type BaselineOptions } from '../testing/baseline.js';
export { behaviourOf } from '../testing/behaviour.js';
export { runSteps } from '../testing/check.js';
