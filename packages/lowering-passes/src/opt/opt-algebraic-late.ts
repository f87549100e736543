import { alu, definePass } from '@tepui/nir';
import { legalRules } from './algebraic/legal-rules.js';
import { RuleSet } from './algebraic/rule-set.js';
import { lateRules } from './algebraic/rules/late.js';
import { simplify } from './simplify/simplifier.js';

const rules = new RuleSet(lateRules);

/** Runs once, after the last `opt-algebraic`, which would undo some of it. */
export const optAlgebraicLate = definePass({
  name: 'opt-algebraic-late',
  summary: 'Forms fused multiply-adds, subtractions and bit-field extractions.',
  /** Without `fuse`, multiplications and additions are left for the back end to pair. */
  defaults: { fuse: true },
  run(shader, { fuse }, context) {
    const legal = legalRules(rules, shader, context);
    const isLegal: typeof legal.isLegal = (op, size) => (fuse || op !== alu.ffma) && legal.isLegal(op, size);
    return simplify(shader, { copies: true, folding: true, rules: { ...legal, isLegal } });
  },
});
