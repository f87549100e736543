import type { IntrinsicHandlers, IntrinsicInstr, Scope } from '@tepui/nir';
import { enumValue } from '@tepui/spirv';
import type { Emitter } from '../function/emitter.js';
import type { Node } from '../module/node.js';

/** Emits an intrinsic, and returns its result, or any instruction if it has none. */
export type EmitIntrinsic<I = IntrinsicInstr> = (e: Emitter, instr: I) => Node;
export type Intrinsics = IntrinsicHandlers<Emitter, Node>;

const scopes = { none: 'Invocation', subgroup: 'Subgroup', workgroup: 'Workgroup', device: 'Device' } as const;

export function scopeOperand(e: Emitter, scope: Scope): Node {
  return e.types.uint(enumValue('Scope', scopes[scope]));
}
