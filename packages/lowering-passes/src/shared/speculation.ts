import { constantBits, effectOf, intrinsics, type Instr, type Value } from '@tepui/nir';

/** Whether it may run where it would not have. A load must have a fixed address: a branch may guard its index. */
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
