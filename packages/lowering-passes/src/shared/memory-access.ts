/** Where a lowered load or store goes, in a form that can be compared with another's. */
import { Access } from '@tepui/core';
import {
  alu,
  chaseChannel,
  decodeInt,
  intrinsics,
  isCoherent,
  isUnchanging,
  namedSource,
  swizzleChannel,
} from '@tepui/nir';
import type { Channel, Instr, IntrinsicInstr, IntrinsicOp, Value } from '@tepui/nir';

type Space = 'ubo' | 'ssbo' | 'global' | 'shared' | 'scratch';

export interface MemoryAccess {
  readonly instr: IntrinsicInstr;
  readonly action: 'load' | 'store' | 'atomic';
  readonly space: Space;
  readonly buffer: Value | null;
  /** The address is `variable`, if any, plus `start`. */
  readonly variable: Channel | null;
  readonly start: number;
  readonly end: number;
  /** What is loaded or stored. */
  readonly data: Value;
  /** Other invocations may watch or change it at any time. */
  readonly isCoherent: boolean;
}

// prettier-ignore
const kinds = new Map<IntrinsicOp, readonly [MemoryAccess['action'], Space]>([
  [intrinsics.load_ubo, ['load', 'ubo']],
  [intrinsics.load_ssbo, ['load', 'ssbo']], [intrinsics.store_ssbo, ['store', 'ssbo']], [intrinsics.ssbo_atomic, ['atomic', 'ssbo']],
  [intrinsics.load_global, ['load', 'global']], [intrinsics.store_global, ['store', 'global']], [intrinsics.global_atomic, ['atomic', 'global']],
  [intrinsics.load_shared, ['load', 'shared']], [intrinsics.store_shared, ['store', 'shared']], [intrinsics.shared_atomic, ['atomic', 'shared']],
  [intrinsics.load_scratch, ['load', 'scratch']], [intrinsics.store_scratch, ['store', 'scratch']],
]);

/** The intrinsics that `memoryAccessOf` knows. */
export const memoryOps = [...kinds.keys()];

export function addressSourceOf({ space }: Pick<MemoryAccess, 'space'>): string {
  return space === 'global' ? 'address' : 'offset';
}

export function memoryAccessOf(instr: Instr): MemoryAccess | undefined {
  if (instr.kind !== 'intrinsic') return undefined;
  const kind = kinds.get(instr.op);
  if (!kind) return undefined;
  const [action, space] = kind;
  const [variable, constant] = splitAddress(namedSource(instr, addressSourceOf({ space })));
  const start = constant + (instr.data.base || 0);
  const data = action === 'store' ? instr.src(0) : instr;
  const end = start + (data.components * data.bitSize) / 8;
  const buffer = space === 'ubo' || space === 'ssbo' ? namedSource(instr, 'buffer') : null;
  return { instr, action, space, buffer, variable, start, end, data, isCoherent: isCoherent(instr.data.access) };
}

function splitAddress(address: Value): [Channel | null, number] {
  const constantOf = ({ value, channel }: Channel) =>
    value.kind === 'const' ? Number(decodeInt(value.data[channel], value.bitSize)) : NaN;
  const isSmall = (constant: number) => Math.abs(constant) < 2 ** 24;
  const whole = chaseChannel(address, 0);
  if (isSmall(constantOf(whole))) return [null, constantOf(whole)];
  const { value, channel } = whole;
  if (value.kind !== 'alu' || value.op !== alu.iadd) return [whole, 0];
  const [a, b] = [0, 1].map((i) => chaseChannel(value.src(i), swizzleChannel(value.swizzle(i), channel)));
  return isSmall(constantOf(b)) ? [a, constantOf(b)] : isSmall(constantOf(a)) ? [b, constantOf(a)] : [whole, 0];
}

/** Whether the two addresses differ only by a constant. */
export function shareBase(a: MemoryAccess, b: MemoryAccess): boolean {
  if (a.space !== b.space || a.buffer !== b.buffer) return false;
  return a.variable?.value === b.variable?.value && a.variable?.channel === b.variable?.channel;
}

export function mayAlias(a: MemoryAccess, b: MemoryAccess): boolean {
  if (shareBase(a, b)) return a.start < b.end && b.start < a.end;
  if (isUnchanging(a.instr.data.access) || isUnchanging(b.instr.data.access)) return false;
  const isDeviceMemory = ({ space }: MemoryAccess) => space === 'ssbo' || space === 'global';
  if (a.space !== b.space) return isDeviceMemory(a) && isDeviceMemory(b);
  const [first, second] = [a.buffer, b.buffer];
  if (first?.kind !== 'intrinsic' || second?.kind !== 'intrinsic' || first.op !== intrinsics.resource_index)
    return true;
  const sameBinding = first.data.set === second.data.set && first.data.binding === second.data.binding;
  return sameBinding || (a.instr.data.access & b.instr.data.access & Access.restrict) === 0;
}
