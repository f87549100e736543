import { definePass, features, sought } from '@tepui/nir';
import { needs } from '../../needs.js';
import { closeLoops } from '../../shared/close-loops.js';
import { makingPhis } from '../../shared/phis.js';

/**
 * Loop-closed SSA. A SIMT back end wants it because a value that is uniform in a loop is not after lanes have left in
 * different iterations: the exit phi is where it changes register class. Run it last, since `opt-remove-phis` undoes it.
 */
export const convertToLcssa = definePass({
  name: 'convert-to-lcssa',
  summary: "Sends every value that leaves a loop through a phi at the loop's exit.",
  looksFor: [sought.loops],
  removes: [needs.openLoops],
  introduces: [features.phis, features.vecs],
  run: (shader, _, context) => makingPhis(shader, context, (fn) => closeLoops(fn, () => true)),
});
