/** Fits loads to what is used: scalar loads at constant offsets are merged, and unused channels are left out. */
import { Effect, isValue, Kind, MachineInstr, type Operand } from '../../machine/index.js';
import { Flag, has, Instruction, op, Property, type Opcode } from '../isa/index.js';
import type { DefUse } from './def-use.js';
import { DESCRIPTOR_LOAD, SGPR, type Block, type Instr } from './program.js';

/** The widths of the scalar loads below, in words. */
export const scalarWidths = [1, 2, 4, 8, 16];
export const scalarLoads = [op.s_load_b32, op.s_load_b64, op.s_load_b128, op.s_load_b256, op.s_load_b512];
// prettier-ignore
export const scalarBufferLoads = [
  op.s_buffer_load_b32, op.s_buffer_load_b64, op.s_buffer_load_b128, op.s_buffer_load_b256, op.s_buffer_load_b512,
];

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

/** How far apart, in instructions, two scalar loads may be and still be merged, and how many SGPRs a group may hold. */
const mergeDistance = 96;
const mergeWords = 48;
const maxOffset = 0xff0;

export function resizeLoads(defUse: DefUse): void {
  for (const block of defUse.program.blocks) {
    let hasScalarLoads = false;
    for (const instr of block.instrs) {
      // What writes or is coherent keeps its size.
      if (instr.latency === 0 || instr.effects & Effect.writes) continue;
      if (instr.data.op.unit === 'smem') hasScalarLoads = true;
      else if (instr.data.op.format === 'MIMG') trimImageLoad(defUse, instr);
      else trimVectorLoad(defUse, instr);
    }
    if (hasScalarLoads) mergeScalarLoads(defUse, block);
  }
}

function setResults(instr: Instr, defs: Operand[]): void {
  instr.defs = defs;
  instr.defWidths = [defs.length];
}

function trimImageLoad(defUse: DefUse, instr: Instr): void {
  const { data, defs } = instr;
  if (has(data.op, Property.gather | Property.atomic) || data.flags & Flag.tfe) return;
  const channels = [0, 1, 2, 3].filter((channel) => (data.dmask >> channel) & 1);
  const used = channels.filter((_, i) => defUse.count(defs[i]) > 0);
  if (used.length === 0) return;
  data.dmask = used.reduce((mask, channel) => mask | (1 << channel), 0);
  setResults(
    instr,
    defs.filter((def) => defUse.count(def) > 0),
  );
}

function trimVectorLoad(defUse: DefUse, instr: Instr): void {
  const { data, defs } = instr;
  const family = familyOf.get(data.op);
  const end = defs.findLastIndex((def) => defUse.count(def) > 0) + 1;
  if (!family || end === 0 || data.flags & Flag.tfe) return;
  const start = family.untyped && data.offset < maxOffset ? defs.findIndex((def) => defUse.count(def) > 0) : 0;
  data.op = family.loads[end - start - 1];
  data.offset += 4 * start;
  setResults(instr, defs.slice(start, end));
}

/** The used words of loads from one address, by their offset in words. */
interface Group {
  readonly first: Instr;
  readonly position: number;
  readonly words: Map<number, Operand>;
  /** Copies for words that were loaded twice. */
  readonly copies: Instr[];
}

const isSameAddress = (a: readonly Operand[], b: readonly Operand[]): boolean =>
  a.length === b.length && a.every((operand, i) => operand === b[i]);

function mergeScalarLoads(defUse: DefUse, block: Block): void {
  const open: Group[] = [];
  const placed: (Instr | Group)[] = [];
  block.instrs.forEach((instr, position) => {
    const { data, defs, uses } = instr;
    if (instr.kind !== Kind.target || data.op.unit !== 'smem' || instr.effects !== 0 || data.offset % 4 !== 0) {
      placed.push(instr);
      return;
    }
    while (open.length > 0 && position - open[0].position > mergeDistance) open.shift();
    // A descriptor is loaded on its own, so that it is aligned and stays whole.
    const isAlone = data.imm === DESCRIPTOR_LOAD;
    let group = isAlone ? undefined : open.findLast(({ first }) => isSameAddress(first.uses, uses));
    if (!group || group.words.size + defs.length > mergeWords) {
      group = { first: instr, position, words: new Map(), copies: [] };
      if (!isAlone) open.push(group);
      placed.push(group);
    }
    for (let i = 0; i < defs.length; i++) {
      const def = defs[i];
      if (!isValue(def) || defUse.count(def) === 0) continue;
      const loaded = group.words.get(data.offset / 4 + i);
      if (loaded === undefined) group.words.set(data.offset / 4 + i, def);
      else group.copies.push(defUse.program.copy(def, loaded));
    }
  });
  block.instrs = [];
  for (const item of placed) {
    if (item instanceof MachineInstr) block.instrs.push(item);
    else block.instrs.push(...coveringLoads(defUse, item), ...item.copies);
  }
}

/** Covers a group's words with few loads, each at least half used. Only a buffer may be read past the last word. */
function coveringLoads(defUse: DefUse, { first, words }: Group): Instr[] {
  const isBuffer = scalarBufferLoads.includes(first.data.op);
  const offsets = [...words.keys()].sort((a, b) => a - b);
  const last = offsets[offsets.length - 1];
  const loads: Instr[] = [];
  for (let next = 0; next < offsets.length;) {
    const start = offsets[next];
    const within = (width: number): number => {
      let end = next;
      while (end < offsets.length && offsets[end] < start + width) end++;
      return end - next;
    };
    const size = scalarWidths.findLastIndex(
      (width) =>
        width === 1 ||
        (within(width) > within(width / 2) && 2 * within(width) >= width && (isBuffer || start + width - 1 <= last)),
    );
    const width = scalarWidths[size];
    next += within(width);
    const data = new Instruction((isBuffer ? scalarBufferLoads : scalarLoads)[size]);
    data.offset = 4 * start;
    const defs: Operand[] = [];
    for (let i = 0; i < width; i++) defs.push(words.get(start + i) ?? defUse.program.newValue(SGPR));
    const load = new MachineInstr(Kind.target, data, defs, [...first.uses]);
    load.defWidths = [width];
    load.useWidths = first.useWidths;
    load.latency = first.latency;
    loads.push(load);
  }
  return loads;
}
