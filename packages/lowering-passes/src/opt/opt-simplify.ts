import { definePass, eachFunction, type NirFunction } from '@tepui/nir';
import { defineAnalysis } from '@tepui/nir/unstable';
import { removeDeadCode } from '../shared/dead-code.js';
import { legalRules } from './algebraic/legal-rules.js';
import { algebraicRules } from './opt-algebraic.js';
import { Simplifier, type Simplifications } from './simplify/simplifier.js';

/**
 * Some rules apply only to a value with one user, and a rewrite later in the walk may remove its other users. Another
 * walk then finds more. After this many, the rest is left to the next run of the pass.
 */
const mostWalks = 4;

/** What this pass has done to the function since it last changed, and so need not do again. */
const done = defineAnalysis('instructions', () => ({ sweeping: false, rules: false }));

/**
 * What `opt-copy-prop`, `opt-constant-folding`, `opt-algebraic` and `opt-cse` would reach if they were repeated, in one
 * walk, and then `opt-dce`. Without `rules` it only sweeps up, and so undoes no form that a late pass has chosen.
 */
export const optSimplify = definePass({
  name: 'opt-simplify',
  summary:
    'Propagates copies, folds, applies the algebraic rules and numbers values in one walk, and removes dead code.',
  defaults: { rules: true },
  settles: true,
  run(shader, options, context) {
    const rules = options.rules ? legalRules(algebraicRules, shader, context) : undefined;
    const simplifications = { copies: true, folding: true, rules, numbering: true, onlyChanges: options.rules };
    return eachFunction(shader, (fn) => simplifyFully(fn, simplifications));
  },
});

function simplifyFully(fn: NirFunction, simplifications: Simplifications): boolean {
  if (simplifications.rules ? done(fn).rules : done(fn).sweeping) return false;
  const { version } = fn;
  for (let walks = 0; walks < mostWalks; walks++) {
    const simplifier = new Simplifier(fn, simplifications);
    simplifier.walk();
    removeDeadCode(fn);
    if (!simplifier.hasFreedValues()) break;
  }
  const now = done(fn);
  now.sweeping = true;
  now.rules ||= simplifications.rules !== undefined;
  return fn.version !== version;
}
