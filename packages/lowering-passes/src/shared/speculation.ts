import { constantBits, effectOf, intrinsics, type Instr, type Value } from '@tepui/nir';

/**
 * Whether the instruction may be moved out of the branch or loop that guards it. A load needs a constant address, since
 * the branch may be the bounds check of its index.
 */
export function isSpeculatable(instr: Instr): boolean {
  if (instr.kind !== 'intrinsic') return instr.kind !== 'tex' && instr.kind !== 'phi' && effectOf(instr) === 'pure';
  if (effectOf(instr) !== 'pure' || instr.op.convergent) return false;
  return instr.sources().every((source, i) => instr.op.sources[i] === 'barycentric' || isFixed(source));
}

function isFixed(value: Value): boolean {
  if (value.kind === 'deref') return value.op !== 'cast' && value.sources().every(isFixed);
  if (value.op === intrinsics.resource_index) return isFixed(value.src(0));
  return value.bitSize < 64 && constantBits(value) !== undefined;
}
