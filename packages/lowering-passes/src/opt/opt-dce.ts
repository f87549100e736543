import { definePass, eachFunction } from '@tepui/nir';
import { removeDeadCode } from '../shared/dead-code.js';

/**
 * Keeps what a side effect depends on, through values or through control flow, and removes the rest: dead cycles of
 * phis, and whole branches and loops too. A loop with a way out is taken to end, unless it reads memory that another
 * invocation may write: it may be waiting for that.
 */
export const optDce = definePass({
  name: 'opt-dce',
  summary: 'Removes instructions, branches and loops that have no effect.',
  settles: true,
  run: (shader) => eachFunction(shader, removeDeadCode),
});
