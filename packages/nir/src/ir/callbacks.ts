/**
 * A callback is a function that an intrinsic calls, as `cmat_reduce` does to combine two elements. Inlining cannot remove
 * it, so it stays beside the entry point and is optimised as that is. The index `callback` holds its name, which no other
 * function has.
 */
import { sought } from '../sought.js';
import type { NirFunction } from './control-flow.js';
import type { Instr } from './instr.js';
import { hasIndex } from './narrow.js';
import type { Shader } from './shader.js';
import { forEachInstr } from './walk.js';

export function callbackOf(instr: Instr): NirFunction | undefined {
  if (!hasIndex(instr, 'callback') || instr.data.callback === '') return undefined;
  return instr.block.fn.shader.functions.find(({ name }) => name === instr.data.callback);
}

const mayHaveCallbacks = /* @__PURE__ */ sought.intrinsics((op) => 'callback' in op.indices);

export function callbacksOf(shader: Shader): NirFunction[] {
  if (shader.functions.length === 1 || !mayHaveCallbacks(shader)) return [];
  const named = new Set<NirFunction | undefined>();
  for (const fn of shader.functions) forEachInstr(fn, (instr) => named.add(callbackOf(instr)));
  return shader.functions.filter((fn) => named.has(fn));
}
