/** Where a lowered load or store goes, in a form that can be compared with another's. */
import { Access } from '@tepui/core';
import {
  alu,
  chaseChannel,
  decodeInt,
  fullMask,
  hasIndex,
  intrinsics,
  is,
  namedSource,
  swizzleChannel,
} from '@tepui/nir';
import type { Channel, Instr, IntrinsicInstr, IntrinsicOp, MemorySpace, Value } from '@tepui/nir';
import { isCoherent, isUnchanging } from '@tepui/nir/unstable';

export interface MemoryAccess {
  readonly instr: IntrinsicInstr;
  readonly action: 'read' | 'write' | 'atomic';
  readonly space: MemorySpace | 'deref';
  readonly buffer: Value | null;
  /** The address is `variable`, if any, plus `start`. */
  readonly variable: Channel | null;
  readonly start: number;
  readonly end: number;
  /** What is loaded or stored. */
  readonly data: Value;
  /** Which of its components are. */
  readonly mask: number;
  /** A set of `Access` bits. */
  readonly qualifiers: number;
  /** Other invocations may watch or change it at any time. */
  readonly isCoherent: boolean;
}

/** The intrinsics that `memoryAccessOf` knows. */
// prettier-ignore
export const memoryOps: readonly IntrinsicOp[] = [
  intrinsics.load_ubo,
  intrinsics.load_ssbo, intrinsics.store_ssbo, intrinsics.ssbo_atomic,
  intrinsics.load_global, intrinsics.store_global, intrinsics.global_atomic,
  intrinsics.load_shared, intrinsics.store_shared, intrinsics.shared_atomic,
  intrinsics.load_scratch, intrinsics.store_scratch,
];

export function addressSourceOf({ space }: Pick<MemoryAccess, 'space'>): string {
  return space === 'global' ? 'address' : 'offset';
}

export function memoryAccessOf(instr: Instr): MemoryAccess | undefined {
  if (instr.kind !== 'intrinsic' || !instr.op.memory || !memoryOps.includes(instr.op)) return undefined;
  const { action, space } = instr.op.memory;
  const [variable, constant] = splitAddress(namedSource(instr, addressSourceOf({ space })));
  const start = constant + (hasIndex(instr, 'base') ? instr.data.base : 0);
  const data = action === 'write' ? instr.src(0) : instr;
  const end = start + (data.components * data.bitSize) / 8;
  const buffer = space === 'ubo' || space === 'ssbo' ? namedSource(instr, 'buffer') : null;
  const mask = hasIndex(instr, 'writeMask') ? instr.data.writeMask : fullMask(data.components);
  const qualifiers = hasIndex(instr, 'access') ? instr.data.access : 0;
  return {
    instr,
    action,
    space,
    buffer,
    variable,
    start,
    end,
    data,
    mask,
    qualifiers,
    isCoherent: isCoherent(qualifiers),
  };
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
  if (isUnchanging(a.qualifiers) || isUnchanging(b.qualifiers)) return false;
  const isDeviceMemory = ({ space }: MemoryAccess) => space === 'ssbo' || space === 'global';
  if (a.space !== b.space) return isDeviceMemory(a) && isDeviceMemory(b);
  const [first, second] = [a.buffer, b.buffer];
  if (!first || !second || !is(first, intrinsics.resource_index) || !is(second, intrinsics.resource_index)) return true;
  const sameBinding = first.data.set === second.data.set && first.data.binding === second.data.binding;
  return sameBinding || (a.qualifiers & b.qualifiers & Access.restrict) === 0;
}
