import { definePass } from '@tepui/nir';
import { legalRules } from './algebraic/legal-rules.js';
import { RuleSet } from './algebraic/rule-set.js';
import { bitRules } from './algebraic/rules/bits.js';
import { comparisonRules } from './algebraic/rules/comparison.js';
import { conversionRules } from './algebraic/rules/conversion.js';
import { floatRules } from './algebraic/rules/float.js';
import { integerRules } from './algebraic/rules/integer.js';
import { rangeRules } from './algebraic/rules/range.js';
import { simplify } from './simplify/simplifier.js';

export const generalRules = [
  ...floatRules,
  ...integerRules,
  ...bitRules,
  ...comparisonRules,
  ...rangeRules,
  ...conversionRules,
];
export const algebraicRules = RuleSet.onDemand({ name: 'opt-algebraic', rules: generalRules });

/** A rule is skipped where an instruction's float controls forbid it, or where it would bring back a lowered opcode. */
export const optAlgebraic = definePass({
  name: 'opt-algebraic',
  summary: 'Simplifies arithmetic by algebraic rules, and folds constants.',
  run: (shader, _, context) =>
    simplify(shader, { copies: true, folding: true, rules: legalRules(algebraicRules, shader, context) }),
});
