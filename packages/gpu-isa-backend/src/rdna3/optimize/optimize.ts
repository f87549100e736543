import { removeDeadCode } from '../../machine/index.js';
import { combine } from './combine.js';
import { DefUse } from './def-use.js';
import { foldModifiers } from './fold-modifiers.js';
import { mixPrecision } from './mix-precision.js';
import type { Program } from '../ssa/program.js';
import { resizeLoads } from './resize-loads.js';
import { shareNegations } from './share-negations.js';

/** The optimisations that depend on the instruction set. Returns how many uses each value has left. */
export function optimize(program: Program): Int32Array {
  const defUse = new DefUse(program);
  foldModifiers(defUse);
  combine(defUse);
  if (program.hasHalves && !program.hasFloatControls) mixPrecision(defUse);
  resizeLoads(defUse);
  if (program.chip.dualIssue) shareNegations(defUse);
  return removeDeadCode(program);
}
