import { defineAnalysis, definePass, eachFunction, type NirFunction } from '@tepui/nir';
import { removeDeadCode } from '../shared/dead-code.js';
import { legalRules } from './algebraic/legal-rules.js';
import { algebraicRules } from './opt-algebraic.js';
import { Simplifier, type Simplifications } from './simplify/simplifier.js';

/** Rules that ask for a value's only user can set each other free. A longer chain of those waits for the next run. */
const mostWalks = 4;

/** Whether the function has been swept since it last changed. */
const tidiness = defineAnalysis('instructions', () => ({ isSwept: false }));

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
    return eachFunction(shader, (fn) => simplifyFully(fn, { copies: true, folding: true, rules, numbering: true }));
  },
});

function simplifyFully(fn: NirFunction, simplifications: Simplifications): boolean {
  if (!simplifications.rules && tidiness(fn).isSwept) return false;
  const { version } = fn;
  for (let walks = 0; walks < mostWalks; walks++) {
    const simplifier = new Simplifier(fn, simplifications);
    simplifier.walk();
    removeDeadCode(fn);
    if (!simplifier.hasFreedValues()) break;
  }
  tidiness(fn).isSwept = true;
  return fn.version !== version;
}
