/** Which instructions may be moved out of the branch or loop that guards them. */
import { asDeref, blocksOf, constantBits, effectOf, intrinsics, is } from '@tepui/nir';
import type { Block, DerefInstr, Instr, Intrinsic, NirFunction, Value, Variable } from '@tepui/nir';

/**
 * Makes the test for one run of a pass over a function. Vulkan lets a descriptor hold garbage if no invocation comes to
 * use it. So an access through one may leave its guard only if the function has another that nothing guards.
 */
export function speculationIn(fn: NirFunction): (instr: Instr) => boolean {
  let valid: Set<string> | undefined;
  const isValid = (source: Value): boolean => {
    const binding = bindingOf(source);
    return binding === undefined || (valid ??= bindingsAlwaysUsed(fn)).has(binding);
  };
  return (instr) =>
    hasSafeAddress(instr) && (instr.kind !== 'intrinsic' || !isInVulkan(instr) || instr.sources().every(isValid));
}

function bindingOf(value: Value): string | undefined {
  const place = is(value, intrinsics.resource_index) ? value.data : value.kind === 'deref' ? value.data.variable : null;
  return place?.binding === undefined ? undefined : `${place.set ?? 0} ${place.binding}`;
}

/** A loop's first block runs at least once. */
function isUnguarded(block: Block): boolean {
  const { owner, first } = block.list;
  return owner.kind === 'function' || (owner.kind === 'loop' && block === first && isUnguarded(owner.prev));
}

function bindingsAlwaysUsed({ body }: NirFunction): Set<string> {
  const bindings = new Set<string>();
  for (const block of blocksOf(body)) {
    const alwaysRuns = isUnguarded(block);
    for (let instr = block.first; instr !== null; instr = instr.next) {
      const { op } = instr;
      if (op === 'return' || op === intrinsics.terminate || op === intrinsics.terminate_if) return bindings;
      if (!alwaysRuns || instr.kind !== 'intrinsic' || !instr.op.memory) continue;
      for (const binding of instr.sources().map(bindingOf)) if (binding !== undefined) bindings.add(binding);
    }
  }
  return bindings;
}

/**
 * A load needs a constant address, since its guard may be the bounds check of its index. Even a constant index needs
 * that check where the application decides how many elements there are: in an array with no size, and in any of Vulkan's
 * arrays of descriptors.
 */
function hasSafeAddress(instr: Instr): boolean {
  if (instr.kind !== 'intrinsic') return instr.kind !== 'tex' && instr.kind !== 'phi' && effectOf(instr) === 'pure';
  if (effectOf(instr) !== 'pure' || instr.op.convergent) return false;
  if (is(instr, intrinsics.resource_index)) return isInEverySet(instr);
  return instr.sources().every((source, i) => instr.op.sources[i] === 'barycentric' || isFixed(source));
}

function isFixed(value: Value): boolean {
  if (value.kind === 'deref') return value.op !== 'cast' && !mayBeAbsent(value) && value.sources().every(isFixed);
  if (is(value, intrinsics.resource_index)) return isInEverySet(value);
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

/** Whether the descriptor itself can be read, whatever it holds. */
function isInEverySet(handle: Intrinsic<'resource_index'>): boolean {
  const index = constantBits(handle.src(0));
  if (index === undefined || !isInVulkan(handle)) return index !== undefined;
  const { set, binding } = handle.data;
  for (const variable of handle.block.fn.shader.variables)
    if (variable.binding === binding && (variable.set ?? 0) === set && isDescriptorArray(variable)) return false;
  return index === 0;
}
