import { definePass } from '@tepui/nir';
import { simplify } from './simplify/simplifier.js';

/** For constants that appear after an instruction was built: the builder folds only as it builds. */
export const optConstantFolding = definePass({
  name: 'opt-constant-folding',
  summary: 'Computes instructions whose sources are constant.',
  settles: true,
  run: (shader) => simplify(shader, { folding: true }),
});
