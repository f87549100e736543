import { removeDeadCode } from '../../machine/index.js';
import { combine } from './combine.js';
import { DefUse } from './def-use.js';
import { foldModifiers } from './fold-modifiers.js';
import type { Program } from './program.js';
import { resizeLoads } from './resize-loads.js';

/** The optimisations that depend on the instruction set. Operands may still be of any kind afterwards. */
export function optimize(program: Program): void {
  const defUse = new DefUse(program);
  foldModifiers(defUse);
  combine(defUse);
  resizeLoads(defUse);
  removeDeadCode(program);
}
