import { Access } from '@tepui/core';
import { forEachInstr, hasIndex, type Shader, type Variable } from '@tepui/nir';
import { declaredAccess, isCoherent } from '@tepui/nir/unstable';

/** The `Access` bits that a load or a store adds to those that its deref declares, and that need a decoration. */
export function undeclaredAccess(access: number, declared: number): number {
  return access & Access.atomic ? 0 : access & ~declared & (Access.coherent | Access.volatile);
}

/**
 * In NIR, and in the Vulkan memory model, one access can be coherent. In GLSL450 only a declaration can,
 * so a variable gets the bits of all its accesses.
 */
export function demandedAccess({ entry }: Shader): ReadonlyMap<Variable | null, number> {
  const demanded = new Map<Variable | null, number>();
  forEachInstr(entry, (instr) => {
    if (!hasIndex(instr, 'access') || !isCoherent(instr.data.access)) return;
    const deref = instr.src(0);
    if (deref.kind !== 'deref') return;
    const { variable } = deref.data;
    demanded.set(variable, (demanded.get(variable) ?? 0) | undeclaredAccess(instr.data.access, declaredAccess(deref)));
  });
  return demanded;
}
