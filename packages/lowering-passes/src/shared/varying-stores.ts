import { asDeref, constantBits, derefPath, forEachInstr, intrinsics } from '@tepui/nir';
import type { DerefInstr, Shader, Variable } from '@tepui/nir';

export function isIndirect(step: DerefInstr): boolean {
  return step.op === 'array' && constantBits(step.src(1)) === undefined;
}

/** The variables that are more than tables: those that get anything but constants at constant places. */
export function variablesWithVaryingStores(shader: Shader): Set<Variable | null> {
  const variables = new Set<Variable | null>();
  for (const fn of shader.functions) {
    forEachInstr(fn, (instr) => {
      if (instr.op !== intrinsics.store_deref) return;
      const deref = asDeref(instr.src(0));
      if (instr.src(1).kind !== 'const' || derefPath(deref).some(isIndirect)) variables.add(deref.data.variable);
    });
  }
  return variables;
}
