/** Tests for passes, in any framework: NIR text in and out, and a run on the interpreter before and after. */
export { behaviourOf, type Behaviour, type BehaviourOptions } from './behaviour.js';
export { checkPass, runAndCompare, runSteps, type CompareOptions, type PassTest } from './check.js';
