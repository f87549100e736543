/** Replaces the scalar loads from one address by as few as cover the words that are used. */
import { Kind, type Operand } from '../../machine/index.js';
import { hasFormat, Instr, type ScalarLoad } from '../ssa/instr.js';
import { SGPR, type Block } from '../ssa/program.js';
import { scalarLoadOpcode, scalarWidths } from '../ssa/scalar-loads.js';
import type { DefUse } from './def-use.js';

/** How far apart, in instructions, two loads may be and still be merged, and how many SGPRs a group may hold. */
const mergeDistance = 96;
const mergeWords = 48;

/** Loads from one address. They all happen where the first one stood. */
interface Group {
  readonly first: Instr;
  readonly position: number;
  /** The offsets of the used words, counted in words and ascending, and the value of each. */
  readonly offsets: number[];
  readonly values: Operand[];
  /** Copies for words that were loaded twice. */
  readonly copies: Instr[];
}

function isSameAddress(a: readonly Operand[], b: readonly Operand[]): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

const isMerged = (defUse: DefUse, { effects, data, defs }: Instr<ScalarLoad>): boolean =>
  effects === 0 && data.offset % 4 === 0 && !(data.isDescriptor && defUse.areAllUsed(defs));

export function mergeScalarLoads(defUse: DefUse, block: Block): void {
  const { instrs } = block;
  const groups: Group[] = [];
  const shared: Group[] = [];
  /** The positions of the loads that are replaced. */
  const merged: number[] = [];

  for (let position = 0; position < instrs.length; position++) {
    const instr = instrs[position];
    if (!hasFormat(instr, 'SMEM') || !isMerged(defUse, instr)) continue;
    merged.push(position);
    let group = instr.data.isDescriptor ? undefined : latestGroup(shared, instr, position);
    if (!group || group.offsets.length + instr.defs.length > mergeWords) {
      group = { first: instr, position, offsets: [], values: [], copies: [] };
      groups.push(group);
      if (!instr.data.isDescriptor) shared.push(group);
    }
    addWords(defUse, group, instr);
  }
  if (groups.length === 0) return;

  const out: Instr[] = [];
  let next = 0;
  for (let position = 0, passed = 0; position < instrs.length; position++) {
    if (passed === merged.length || merged[passed] !== position) out.push(instrs[position]);
    else {
      passed++;
      if (next < groups.length && groups[next].position === position) cover(defUse, groups[next++], out);
    }
  }
  block.instrs = out;
}

function latestGroup(groups: readonly Group[], load: Instr, position: number): Group | undefined {
  for (let i = groups.length - 1; i >= 0 && position - groups[i].position <= mergeDistance; i--) {
    if (isSameAddress(groups[i].first.uses, load.uses)) return groups[i];
  }
  return undefined;
}

function addWords(defUse: DefUse, { offsets, values, copies }: Group, { defs, data }: Instr<ScalarLoad>): void {
  for (let i = 0; i < defs.length; i++) {
    if (defUse.count(defs[i]) === 0) continue;
    const offset = data.offset / 4 + i;
    let at = offsets.length;
    while (at > 0 && offsets[at - 1] > offset) at--;
    if (at > 0 && offsets[at - 1] === offset) {
      copies.push(defUse.program.copy(defs[i], values[at - 1]));
      continue;
    }
    insert(offsets, at, offset);
    insert(values, at, defs[i]);
  }
}

function insert(list: number[], at: number, item: number): void {
  for (let i = list.length; i > at; i--) list[i] = list[i - 1];
  list[at] = item;
}

/** Each load is at least half used. Only a buffer may be read past the last word. */
function cover({ program }: DefUse, { first, offsets, values, copies }: Group, out: Instr[]): void {
  const baseWords = first.op.sources[0]?.dwords ?? 0;
  const end = baseWords === 4 ? Infinity : offsets[offsets.length - 1] + 1;
  for (let next = 0; next < offsets.length;) {
    const start = offsets[next];
    let width = 1;
    let covered = 0;
    for (const candidate of scalarWidths) {
      const before = covered;
      while (next + covered < offsets.length && offsets[next + covered] < start + candidate) covered++;
      if (covered > before && 2 * covered >= candidate && start + candidate <= end) width = candidate;
    }
    const defs: Operand[] = [];
    for (let word = start; word < start + width; word++) {
      defs.push(next < offsets.length && offsets[next] === word ? values[next++] : program.newValue(SGPR));
    }
    const data: ScalarLoad = { offset: 4 * start, isDescriptor: false };
    const load = new Instr(Kind.target, scalarLoadOpcode(baseWords, width), data, defs, first.uses.slice());
    load.defWidths = [width];
    load.useWidths = first.useWidths;
    load.latency = first.latency;
    if (first.location !== undefined) load.location = first.location;
    out.push(load);
  }
  for (const copy of copies) out.push(copy);
}
