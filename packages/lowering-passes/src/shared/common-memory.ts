/** Memory that several invocations can reach: buffers, images and shared variables. */
import { effectOf, memorySpaceOf, type IntrinsicInstr, type MemorySpace } from '@tepui/nir';

/** A parameter may refer to any of the others. */
const commonSpaces: readonly (MemorySpace | undefined)[] = [
  'ssbo',
  'global',
  'shared',
  'image',
  'param',
  'task-payload',
];

/** Whether it loads what another invocation may write. */
export function readsCommonMemory(instr: IntrinsicInstr): boolean {
  return (
    instr.op.memory?.action === 'read' && commonSpaces.includes(memorySpaceOf(instr)) && effectOf(instr) !== 'pure'
  );
}
