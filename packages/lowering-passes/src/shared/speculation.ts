import { asDeref, constantBits, effectOf, intrinsics, is } from '@tepui/nir';
import type { DerefInstr, Instr, Intrinsic, Value, Variable } from '@tepui/nir';

/**
 * Whether the instruction may be moved out of the branch or loop that guards it. A load needs a constant address, since
 * the branch may be the bounds check of its index. Even a constant index needs that check where the application decides
 * how many elements there are: in an array with no size, and in any of Vulkan's arrays of descriptors.
 */
export function isSpeculatable(instr: Instr): boolean {
  if (instr.kind !== 'intrinsic') return instr.kind !== 'tex' && instr.kind !== 'phi' && effectOf(instr) === 'pure';
  if (effectOf(instr) !== 'pure' || instr.op.convergent) return false;
  if (is(instr, intrinsics.resource_index)) return isAlwaysBound(instr);
  return instr.sources().every((source, i) => instr.op.sources[i] === 'barycentric' || isFixed(source));
}

function isFixed(value: Value): boolean {
  if (value.kind === 'deref') return value.op !== 'cast' && !mayBeAbsent(value) && value.sources().every(isFixed);
  if (is(value, intrinsics.resource_index)) return isAlwaysBound(value);
  return value.bitSize < 64 && constantBits(value) !== undefined;
}

const isInVulkan = ({ block }: Instr): boolean => block.fn.shader.info.api !== 'opengl';
const isDescriptorArray = ({ type, binding }: Variable): boolean => type.kind === 'array' && binding !== undefined;

function mayBeAbsent(deref: DerefInstr): boolean {
  if (deref.op !== 'array') return false;
  const parent = asDeref(deref.src(0));
  const { type, variable } = parent.data;
  if (type.kind === 'array' && type.length === 0) return true;
  return parent.op === 'var' && variable !== null && isDescriptorArray(variable) && isInVulkan(deref);
}

function isAlwaysBound(handle: Intrinsic<'resource_index'>): boolean {
  const index = constantBits(handle.src(0));
  if (index === undefined || !isInVulkan(handle)) return index !== undefined;
  const { set, binding } = handle.data;
  for (const variable of handle.block.fn.shader.variables)
    if (variable.binding === binding && (variable.set ?? 0) === set && isDescriptorArray(variable)) return false;
  return index === 0;
}
