import { definePass, features, sought } from '@tepui/nir';
import { needs } from '../../needs.js';
import { makingPhis } from '../../shared/phis.js';
import { promoteLocals } from '../../shared/promote-locals.js';

/**
 * Keeps local variables in SSA values. Each scalar or vector is promoted by itself, so one field of a structure can be
 * while another is not. What is indexed by a variable amount, copied whole, passed to a call or has an initializer
 * stays in memory.
 */
export const lowerVarsToSsa = definePass({
  name: 'lower-vars-to-ssa',
  summary: 'Turns local variables into SSA values.',
  looksFor: [sought.variables('local')],
  removes: [needs.localVariables],
  introduces: [features.phis, features.vecs],
  run: (shader, _, context) => makingPhis(shader, context, promoteLocals),
});
