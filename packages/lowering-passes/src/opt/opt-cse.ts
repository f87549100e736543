import { definePass } from '@tepui/nir';
import { simplify } from './simplify/simplifier.js';

/**
 * Global value numbering over the dominator tree. An instruction that reads changeable state matches only within its
 * block, with no side effect between, and a coherent load never does.
 */
export const optCse = definePass({
  name: 'opt-cse',
  summary: 'Replaces an instruction by an equal one that dominates it.',
  run: (shader) => simplify(shader, { numbering: true }),
});
