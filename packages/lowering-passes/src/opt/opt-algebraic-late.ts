import { definePass } from '@tepui/nir';
import { applyRules, legalOpcodes } from './algebraic/apply-rules.js';
import { RuleSet } from './algebraic/rule-set.js';
import { lateRules } from './algebraic/rules/late.js';

const rules = new RuleSet(lateRules);

/** Runs once, after the last `opt-algebraic`, which would undo some of it. */
export const optAlgebraicLate = definePass({
  name: 'opt-algebraic-late',
  summary: 'Forms fused multiply-adds, subtractions and bit-field extractions.',
  /** Without `fuse`, multiplications and additions are left for the back end to pair. */
  defaults: { fuse: true },
  run(shader, { fuse }, context) {
    const isLegal = legalOpcodes(context);
    return applyRules(
      shader,
      (instr) => rules.candidatesFor(instr),
      (op, size) => (fuse || op.name !== 'ffma') && isLegal(op, size),
    );
  },
});
