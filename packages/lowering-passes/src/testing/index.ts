/** For the tests of algebraic rules. It works in any test framework. */
export { checkRules, type RuleCheckOptions } from './check-rules.js';
export type { Sample } from './rule-instance.js';
