/**
 * Finds the pass that breaks a shader. `bisect` needs a test that fails. `verify` needs none: it makes inputs from the
 * program's declarations, and compares runs before and after each pass. `reduce` shrinks what `verify` finds.
 */
export { bisect, type Bisection } from './bisect.js';
export { reduce, type Reduction } from './reduce/reduce.js';
export { verify, type Fault, type Verification } from './verify.js';
