import { controlFlowGraph, effectOf, intrinsics, is, type Instr, type Shader } from '@tepui/nir';
import type { Arena } from '../../machine/arena.js';

/**
 * By id, 1 for the instructions that a vertex's position may depend on. Past a phi that takes in every branch's condition, and
 * past a load of memory that can change, all that is written.
 */
export function positionSlice({ entry }: Shader, arena: Arena): Int32Array {
  const pending: Instr[] = [];
  const conditions: Instr[] = [];
  const writes: Instr[] = [];
  for (const { first, next } of controlFlowGraph(entry).blocks) {
    for (let instr = first; instr !== null; instr = instr.next) {
      if (instr.kind !== 'intrinsic' || effectOf(instr) !== 'writes') continue;
      if (!is(instr, intrinsics.store_output)) writes.push(instr);
      else if (instr.data.builtin === 'position') pending.push(instr.src(0));
    }
    if (next?.kind === 'if') conditions.push(next.condition);
  }
  // A shader with no position of its own passes what the next one makes it from through memory.
  if (pending.length === 0) for (const write of writes.splice(0)) pending.push(write);

  const slice = arena.table(entry.valueCount);
  for (let instr = pending.pop(); instr !== undefined; instr = pending.pop()) {
    if (slice[instr.id] !== 0) continue;
    slice[instr.id] = 1;
    for (let i = 0; i < instr.srcCount; i++) pending.push(instr.src(i));
    const readsChanging = instr.kind === 'intrinsic' && effectOf(instr) !== 'pure';
    if (readsChanging) for (const write of writes.splice(0)) pending.push(write);
    if (readsChanging || instr.kind === 'phi') for (const condition of conditions.splice(0)) pending.push(condition);
  }
  return slice;
}
