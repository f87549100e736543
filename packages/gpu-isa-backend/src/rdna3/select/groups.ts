/** The rings, messages and global counters of the stages that run in groups: see `lower/lower-groups.ts`. */
import { ABSENT, Effect, type Operand } from '../../machine/index.js';
import { captureCounters, ExportTarget, Flag, groupInfo, op, orderedCount, packWord } from '../isa/index.js';
import { memoryAccess } from '../ssa/instr.js';
import { exec, m0, VGPR } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';
import { emitExport } from '../stages/export-formats.js';
import { loadDescriptorWords } from './constants.js';
import { bufferAddress, load } from './memory.js';
import type { Selection, Selectors } from './selection.js';

/** The descriptor at this offset in the table of rings. */
export function ringDescriptor(s: Selection, offset: number): Operand[] {
  const table = [s.args.get('ring-table-low'), s.args.get('ring-table-high')];
  return loadDescriptorWords(s, table, s.b.zero, offset, 4);
}

/** Waits for the group's turn, by its number in the draw. With `ends`, it passes the turn on to the next. */
function takeTurn({ b, args }: Selection, ends: boolean): undefined {
  b.control(op.s_mov_b32, m0, b.field(args.get('group-info'), ...groupInfo.order));
  const offset = packWord(orderedCount, { release: +ends, done: +ends });
  b.emit(op.ds_ordered_count, b.values(VGPR, 1), [b.zero], memoryAccess(offset), Effect.barrier);
  return undefined;
}

export const groupSelectors: Selectors = {
  loadRing: (s, { data }) => ringDescriptor(s, data.base),
  // Another compute unit wrote the ring, and the near caches may hold what was there before.
  loadFromRing: (s, instr) => {
    const address = bufferAddress(s, instr);
    return load(s, instr, { ...address, flags: address.flags | Flag.glc });
  },
  allocate: (s, instr) => {
    s.b.control(op.s_mov_b32, m0, s.b.toScalar(s.word(instr.src(0))));
    s.b.control(pseudo.allocate, ABSENT);
    return undefined;
  },
  exportPrimitive: (s, instr) => {
    emitExport(s.b, ExportTarget.prim, [s.word(instr.src(0))], true);
    return undefined;
  },
  keepLanes: (s, instr) => {
    s.b.control(s.b.masks.and, exec, exec, s.word(instr.src(0)));
    s.b.control(pseudo.endIfNoLanes, ABSENT);
    return undefined;
  },
  beginCapture: (s) => takeTurn(s, false),
  endCapture: (s) => takeTurn(s, true),
  addCaptureCounter: (s, instr) => {
    const old = s.b.values(VGPR, 2);
    const register = captureCounters[instr.data.counter](instr.data.id);
    s.b.emit(op.ds_add_gs_reg_rtn, [old], [ABSENT, s.word(instr.src(0))], memoryAccess(4 * register), Effect.barrier);
    return [old[0]];
  },
};
