/** Tests for passes, in any framework: NIR text in and out, and a run on the interpreter before and after. */
export type { BehaviourOptions } from './behaviour.js';
export { checkPass, type CompareOptions, type PassTest, type Steps } from './check.js';
