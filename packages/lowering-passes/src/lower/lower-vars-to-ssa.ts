import { definePass, eachFunction, features } from '@tepui/nir';
import { promoteLocals } from '../shared/promote-locals.js';
import { lowerPhisToScalar } from './lower-phis-to-scalar.js';

/**
 * Keeps local variables in SSA values. Each scalar or vector is promoted by itself, so one field of a structure can be
 * while another is not. What is indexed by a variable amount, copied whole, passed to a call or has an initializer
 * stays in memory.
 */
export const lowerVarsToSsa = definePass({
  name: 'lower-vars-to-ssa',
  summary: 'Turns local variables into SSA values.',
  run(shader, _, context) {
    const progress = eachFunction(shader, promoteLocals);
    if (progress && !context.isLegal(features.vectorPhis)) lowerPhisToScalar().run([shader], context);
    return progress;
  },
});
