import { defineAlgebraicPass } from './algebraic/define-pass.js';
import { fusingRules, lateRules } from './algebraic/rules/late.js';

/** Runs once, after the last `opt-algebraic`, which would undo some of it. */
export const optAlgebraicLate = /* @__PURE__ */ defineAlgebraicPass({
  name: 'opt-algebraic-late',
  summary: 'Forms fused multiply-adds, subtractions and bit-field extractions.',
  /** Without `fuse`, multiplications and additions are left for the back end to pair. */
  defaults: { fuse: true },
  rules: ({ fuse }) => (fuse ? [...fusingRules, ...lateRules] : lateRules),
});
