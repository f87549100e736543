import { removeDeadCode } from '../../machine/index.js';
import { combine } from './combine.js';
import { DefUse } from './def-use.js';
import { foldModifiers } from './fold-modifiers.js';
import type { Program } from '../ssa/program.js';
import { resizeLoads } from './resize-loads.js';

/** The optimisations that depend on the instruction set. Returns how many uses each value has left. */
export function optimize(program: Program): Int32Array {
  const defUse = new DefUse(program);
  foldModifiers(defUse);
  combine(defUse);
  resizeLoads(defUse);
  return removeDeadCode(program);
}
