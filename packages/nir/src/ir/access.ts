/** The qualifiers under which an instruction reaches memory. The manual's page on memory says what they mean. */
import { Access } from '@tepui/core';
import { joinAccess } from '@tepui/core/unstable';
import type { IntrinsicInstr, Value } from './instr.js';
import { hasIndex } from './narrow.js';

/** The `Access` bits of an atomic load or store. */
export const atomicAccess = Access.atomic | Access.coherent | Access.volatile;

const watched = Access.coherent | Access.volatile;
const unchanging = Access.readonly | Access.restrict;

/** The `Access` bits that the variable and the fields on the way to `deref` declare. 0 for any other value. */
export function declaredAccess(deref: Value): number {
  let access = 0;
  for (let link = deref; link.kind === 'deref' && link.op !== 'cast'; link = link.src(0)) {
    if (link.op === 'var') return joinAccess(access, link.data.variable?.access ?? 0);
    const parent = link.src(0);
    if (parent.kind === 'deref' && parent.data.type.kind === 'struct') {
      access = joinAccess(access, parent.data.type.fields[link.data.field].access ?? 0);
    }
  }
  return access;
}

/** An instruction's own `Access` bits, with those that are declared for its first source. The same at any level of lowering. */
export function accessOf(instr: IntrinsicInstr): number {
  return hasIndex(instr, 'access') ? joinAccess(instr.data.access, declaredAccess(instr.src(0))) : 0;
}

/** Whether other invocations may watch or change what an access with these bits reaches, at any time. */
export function isCoherent(access: number): boolean {
  return (access & watched) !== 0;
}

/** The invocations that must see an access with these bits, or be seen by it, with no barrier to flush a cache. */
export function coherenceOf(access: number): 'none' | 'workgroup' | 'device' {
  if (access & Access.volatile) return 'device';
  if (!(access & Access.coherent) || access & Access.byBarriers) return 'none';
  return access & Access.inWorkgroup ? 'workgroup' : 'device';
}

/**
 * Whether the memory stays the same while the shader runs. `readonly` alone is not enough: without `restrict`, the
 * memory may be written through another variable.
 */
export function isUnchanging(access: number): boolean {
  return (access & (unchanging | watched)) === unchanging;
}
