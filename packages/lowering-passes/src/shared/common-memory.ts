/** Memory that several invocations can reach: buffers, images and shared variables. */
import { effectOf, intrinsics, type Instr, type VariableMode } from '@tepui/nir';

const { load_ssbo, load_global, load_shared, image_load, image_sparse_load, load_deref } = intrinsics;
const loads: ReadonlySet<unknown> = new Set([load_ssbo, load_global, load_shared, image_load, image_sparse_load]);
/** A parameter may refer to any of the others. */
const commonModes: readonly VariableMode[] = ['ssbo', 'global', 'shared', 'param'];

/** Whether it loads what another invocation may write. */
export function readsCommonMemory(instr: Instr): boolean {
  const deref = instr.op === load_deref ? instr.src(0) : undefined;
  const isCommon = deref?.kind === 'deref' ? commonModes.includes(deref.data.mode) : loads.has(instr.op);
  return isCommon && effectOf(instr) !== 'pure';
}
