/** Fits loads to what is used: scalar loads at constant offsets are merged, and unused channels are left out. */
import { Effect, type Operand } from '../../machine/index.js';
import { Flag, has, op, Property, type Opcode } from '../isa/index.js';
import { hasFormat, isMemoryAccess, type ImageAccess, type Instr, type MemoryAccess } from '../ssa/instr.js';
import type { DefUse } from './def-use.js';
import { mergeScalarLoads } from './merge-scalar-loads.js';
import { pairSharedAccesses } from './pair-shared-accesses.js';

/** Each family is by width, from one word. Untyped loads can also skip words at the start. */
// prettier-ignore
const vectorFamilies: readonly { readonly loads: readonly Opcode[]; readonly untyped: boolean }[] = [
  { loads: [op.buffer_load_b32, op.buffer_load_b64, op.buffer_load_b96, op.buffer_load_b128], untyped: true },
  { loads: [op.global_load_b32, op.global_load_b64, op.global_load_b96, op.global_load_b128], untyped: true },
  { loads: [op.scratch_load_b32, op.scratch_load_b64, op.scratch_load_b96, op.scratch_load_b128], untyped: true },
  { loads: [op.ds_load_b32, op.ds_load_b64, op.ds_load_b96, op.ds_load_b128], untyped: false },
  { loads: [op.buffer_load_format_x, op.buffer_load_format_xy, op.buffer_load_format_xyz, op.buffer_load_format_xyzw], untyped: false },
  { loads: [op.tbuffer_load_format_x, op.tbuffer_load_format_xy, op.tbuffer_load_format_xyz, op.tbuffer_load_format_xyzw], untyped: false },
];
const familyOf = new Map(vectorFamilies.flatMap((family) => family.loads.map((load) => [load, family])));

/** A load at a higher offset might not have room in its field for the words that it skips. */
const maxOffset = 0xff0;

export function resizeLoads(defUse: DefUse): void {
  for (const block of defUse.program.blocks) {
    let hasScalarLoads = false;
    let sharedAccesses = 0;
    for (const instr of block.instrs) {
      if (instr.op.unit === 'ds') sharedAccesses++;
      // What writes or is coherent keeps its size.
      if (instr.latency === 0 || instr.effects & Effect.writes) continue;
      if (instr.op.unit === 'smem') hasScalarLoads = true;
      else if (defUse.areAllUsed(instr.defs)) continue;
      else if (hasFormat(instr, 'MIMG')) trimImageLoad(defUse, instr);
      else if (isMemoryAccess(instr)) trimVectorLoad(defUse, instr);
    }
    if (hasScalarLoads) mergeScalarLoads(defUse, block);
    if (sharedAccesses > 1) pairSharedAccesses(defUse.program, block);
  }
}

function setResults(instr: Instr, defs: Operand[]): void {
  instr.defs = defs;
  instr.defWidths = [defs.length];
}

function trimImageLoad(defUse: DefUse, instr: Instr<ImageAccess>): void {
  const { data, defs } = instr;
  if (has(instr.op, Property.gather | Property.atomic) || data.flags & Flag.tfe) return;
  const channels = [0, 1, 2, 3].filter((channel) => (data.dmask >> channel) & 1);
  const used = channels.filter((_, i) => defUse.count(defs[i]) > 0);
  if (used.length === 0) return;
  data.dmask = used.reduce((mask, channel) => mask | (1 << channel), 0);
  setResults(
    instr,
    defs.filter((def) => defUse.count(def) > 0),
  );
}

function trimVectorLoad(defUse: DefUse, instr: Instr<MemoryAccess>): void {
  const { data, defs } = instr;
  const family = familyOf.get(instr.op);
  const end = defs.findLastIndex((def) => defUse.count(def) > 0) + 1;
  if (!family || end === 0 || data.flags & Flag.tfe) return;
  const start = family.untyped && data.offset < maxOffset ? defs.findIndex((def) => defUse.count(def) > 0) : 0;
  instr.op = family.loads[end - start - 1];
  data.offset += 4 * start;
  setResults(instr, defs.slice(start, end));
}
