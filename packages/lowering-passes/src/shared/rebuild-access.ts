/** For the passes that replace accesses to memory by others, of another size. */
import type { BitSize } from '@tepui/core';
import { hasIndex, integerRange, namedSource, type Builder, type IntrinsicInstr, type Value } from '@tepui/nir';
import { addressSourceOf, type MemoryAccess } from './memory-access.js';

const widestAlignment = 16;
const lowestBit = (bits: number): number => bits & -bits;

/** A power of two that divides the address, if the access started at `start`. Unrolling shows more than its index says. */
export function alignmentAt({ instr, variable, start: own }: MemoryAccess, start: number): number {
  const declared = lowestBit((hasIndex(instr, 'align') ? instr.data.align : 1) | (start - own));
  if (declared >= widestAlignment) return declared;
  const bits = variable ? integerRange(variable.value.current(), variable.channel).bits : 0;
  return Math.max(declared, lowestBit(bits | start | widestAlignment));
}

export interface Extent {
  readonly start: number;
  readonly align: number;
  readonly components: number;
  readonly bitSize: BitSize;
}

export interface Stored {
  readonly value: Value;
  readonly writeMask: number;
}

/** Builds an access like `model`, to other bytes from the same base. */
export function accessLike(b: Builder, model: MemoryAccess, extent: Extent, store?: Stored): IntrinsicInstr {
  const { instr } = model;
  const name = addressSourceOf(model);
  const sources = instr.sources();
  // To start earlier, lower `base` as far as 0 before lowering the offset. Hardware may check the bounds of the offset
  // alone, which must then not go negative.
  const moved = (hasIndex(instr, 'base') ? instr.data.base : 0) + extent.start - model.start;
  const base = hasIndex(instr, 'base') ? Math.max(moved, 0) : 0;
  sources[instr.op.sources.indexOf(name)] = b.addConstant(namedSource(instr, name), moved - base);
  if (store) sources[0] = store.value;
  const indices = { ...instr.data, base, align: extent.align, writeMask: store?.writeMask };
  return b.intrinsic(instr.op, sources, indices, extent.components, extent.bitSize);
}
