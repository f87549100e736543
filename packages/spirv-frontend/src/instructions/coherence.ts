/** The operands by which one access of the Vulkan memory model is shown to other invocations. */
import { Access } from '@tepui/core';
import { joinAccess } from '@tepui/core/unstable';
import { enumName } from '@tepui/spirv';
import type { Frame } from '../function/frame.js';

const withinWorkgroup: readonly unknown[] = ['Invocation', 'Subgroup', 'Workgroup'];

/** As a set of `Access` bits. `scopes` are the operands that say where the access is made available or visible. */
export function coherence(f: Frame, isNonPrivate: boolean, scopes: readonly (number | undefined)[]): number {
  let access = isNonPrivate ? Access.coherent | Access.byBarriers : 0;
  for (const index of scopes) {
    if (index === undefined) continue;
    const scope = f.module.constants.scalar(f.source.word(index));
    const isNear = scope.kind === 'literal' && withinWorkgroup.includes(enumName('Scope', Number(scope.value)));
    access = joinAccess(access, Access.coherent | (isNear ? Access.inWorkgroup : 0));
  }
  return access;
}
