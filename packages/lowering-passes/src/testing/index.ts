/** For the tests of algebraic rules. It works in any test framework. */
export { checkRules, type RuleCheckOptions } from './check-rules.js';
export type { RuleList } from '../opt/algebraic/rule.js';
export type { Predicate } from '../opt/algebraic/predicates.js';
export type { Sample } from './rule-instance.js';
