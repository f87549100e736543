import type { BitSize } from '@tepui/core';
import {
  Builder,
  controlFlowGraph,
  definePass,
  divergence,
  eachFunction,
  effectOf,
  features,
  sought,
} from '@tepui/nir';
import type { Block, MemorySpace, Value } from '@tepui/nir';
import { opcodeFeatures } from '../shared/claims.js';
import { mayAlias, memoryAccessOf, shareBase, type MemoryAccess } from '../shared/memory-access.js';
import { accessLike, alignmentAt } from '../shared/rebuild-access.js';

const defaults = {
  /** The spaces in which hardware can reach a word at any address. Leave out those whose bounds must be exact. */
  unaligned: [] as readonly MemorySpace[],
};

/** These bounds keep the pass linear. */
const maxOpenRuns = 12;
const maxMembers = 64;
const maxPassedWrites = 16;

/**
 * Within a block, loads of neighbouring bytes or halves become a load of their word, where the first stood, and stores
 * become a store of it, where the last stood. No byte is touched that was not before, so neighbours in other invocations
 * are safe. Run `optimize` after it, to simplify the packing, and then `opt-vectorize-memory`, to merge the words.
 */
export const optMergeNarrowMemory = definePass({
  name: 'opt-merge-narrow-memory',
  summary: 'Merges 8- and 16-bit loads, and stores, into words.',
  defaults,
  choices: { unaligned: ['ubo', 'ssbo', 'global', 'shared', 'scratch'] },
  looksFor: [sought.bitSize(8), sought.bitSize(16)],
  introduces: [
    features.vecs,
    ...opcodeFeatures('pack_32_2x16_split', 'unpack_32_2x16_split_x', 'unpack_32_2x16_split_y'),
  ],
  run: (shader, { unaligned }) =>
    eachFunction(shader, (fn) => {
      const { version } = fn;
      const b = new Builder(fn);
      const runs = controlFlowGraph(fn).blocks.flatMap(findRuns);
      // One address for all lanes is best read by a scalar unit, which needs alignment.
      const mayBeUnaligned = ({ space, action, variable }: MemoryAccess): boolean =>
        unaligned.includes(space as MemorySpace) &&
        (action === 'write' || (variable !== null && divergence(fn).isDivergent(variable.value)));
      const plans = runs.map(({ members }) => ({
        members,
        pieces: cutIntoPieces(members, mayBeUnaligned(members[0])),
      }));
      for (const { members, pieces } of plans) {
        if (pieces.some(({ slots }) => slots.length > 1))
          (members[0].action === 'read' ? mergeLoads : mergeStores)(b, members, pieces);
      }
      return fn.version !== version;
    }),
});

/** Like accesses from one base, in order. Any load of a run may move up to the first, and any store down to the last. */
interface Run {
  readonly members: MemoryAccess[];
  /** For loads: the writes since the first. Each comes with its run, since the others of that may move to it. */
  readonly passed: Set<readonly MemoryAccess[]>;
}

const isNarrow = ({ action, data }: MemoryAccess): boolean =>
  action !== 'atomic' && data.bitSize < 32 && data.components <= 4;

const aliasesAny = (accesses: readonly MemoryAccess[], access: MemoryAccess): boolean =>
  accesses.some((other) => mayAlias(other, access));

function canJoin({ members, passed }: Run, access: MemoryAccess): boolean {
  const [first] = members;
  if (first.instr.op !== access.instr.op || first.data.bitSize !== access.data.bitSize) return false;
  if (!shareBase(first, access) || first.qualifiers !== access.qualifiers || members.length >= maxMembers) return false;
  return ![...passed].some((writes) => aliasesAny(writes, access));
}

function findRuns(block: Block): Run[] {
  const runs: Run[] = [];
  let open: Run[] = [];
  for (let instr = block.first; instr; instr = instr.next) {
    if (instr.kind === 'alu' || instr.kind === 'const') continue;
    const access = memoryAccessOf(instr);
    if (!access || access.isCoherent) {
      if (instr.kind === 'tex' || effectOf(instr) !== 'pure') open = [];
      continue;
    }
    open = open.filter(({ members, passed }) =>
      members[0].action === 'read' ? passed.size <= maxPassedWrites : !aliasesAny(members, access),
    );
    let own = isNarrow(access) ? open.findLast((run) => canJoin(run, access)) : undefined;
    if (!own && isNarrow(access)) {
      runs.push((own = { members: [], passed: new Set() }));
      open = [...open.slice(1 - maxOpenRuns), own];
    }
    own?.members.push(access);
    if (access.action === 'read') continue;
    const writes = own?.members ?? [access];
    for (const { members, passed } of open) if (members[0].action === 'read') passed.add(writes);
  }
  return runs;
}

/** A component of one of a run's members. */
interface Element {
  readonly member: number;
  readonly component: number;
}

/** What one new access covers: for each of its bytes or halves, the elements that are there. */
interface Piece {
  readonly start: number;
  readonly align: number;
  readonly bitSize: BitSize;
  readonly slots: readonly (readonly Element[])[];
}

function cutIntoPieces(members: readonly MemoryAccess[], mayBeUnaligned: boolean): Piece[] {
  const size = members[0].data.bitSize / 8;
  const elements = new Map<number, Element[]>();
  members.forEach(({ start, mask, data }, member) => {
    for (let component = 0; component < data.components; component++) {
      const at = start + component * size;
      if ((mask >> component) & 1) elements.set(at, [...(elements.get(at) ?? []), { member, component }]);
    }
  });
  const alignAt = (at: number): number =>
    Math.max(1, ...(elements.get(at) ?? []).map(({ member }) => alignmentAt(members[member], at)));
  const positions = (start: number, bytes: number) => Array.from({ length: bytes / size }, (_, i) => start + i * size);
  const fits = (start: number, bytes: number): boolean => {
    const covered = positions(start, bytes);
    if (!covered.every((at) => elements.has(at))) return false;
    // An unaligned piece must not take the start of an aligned one.
    return alignAt(start) >= bytes || (mayBeUnaligned && covered.every((at) => alignAt(at) < bytes));
  };

  const pieces: Piece[] = [];
  for (const start of [...elements.keys()].sort((x, y) => x - y)) {
    if (!elements.has(start)) continue;
    const bytes = [4, 2].find((width) => width > size && fits(start, width)) ?? size;
    const slots = positions(start, bytes).map((at) => elements.get(at) ?? []);
    pieces.push({ start, align: alignAt(start), bitSize: (8 * bytes) as BitSize, slots });
    for (const at of positions(start, bytes)) elements.delete(at);
  }
  return pieces;
}

const membersOf = ({ slots }: Piece): number[] => slots.flat().map(({ member }) => member);

function mergeLoads(b: Builder, members: readonly MemoryAccess[], pieces: readonly Piece[]): void {
  const parts = members.map((): { whole: Value; slot: number }[] => []);
  for (const piece of pieces) {
    const first = members[Math.min(...membersOf(piece))];
    const whole = accessLike(b.before(first.instr), first, { ...piece, components: 1 });
    piece.slots.forEach((elements, slot) => {
      for (const { member, component } of elements) parts[member][component] = { whole, slot };
    });
  }
  members.forEach(({ instr }, member) => {
    b.before(instr);
    instr.replaceWith(b.vec(parts[member].map(({ whole, slot }) => takeOut(b, whole, slot, instr.bitSize))));
  });
}

function takeOut(b: Builder, whole: Value, slot: number, bitSize: BitSize): Value {
  if (whole.bitSize === bitSize) return whole;
  if (bitSize === 16) return slot === 0 ? b.unpack_32_2x16_split_x(whole) : b.unpack_32_2x16_split_y(whole);
  const word = b.convert(whole, 'uint', 'uint', 32);
  return b.u2u8(slot === 0 ? word : b.ushr(word, b.int(8 * slot)));
}

function mergeStores(b: Builder, members: readonly MemoryAccess[], pieces: readonly Piece[]): void {
  for (const piece of pieces) {
    const last = members[Math.max(...membersOf(piece))];
    b.before(last.instr);
    const parts = piece.slots.map(([{ member, component }]) => b.channel(members[member].instr.src(0), component));
    accessLike(b, last, { ...piece, components: 1 }, { value: putTogether(b, parts, piece.bitSize), writeMask: 1 });
  }
  for (const { instr } of members) instr.remove();
}

function putTogether(b: Builder, parts: readonly Value[], bitSize: BitSize): Value {
  if (parts.length === 1) return parts[0];
  if (parts[0].bitSize === 16) return b.pack_32_2x16_split(parts[0], parts[1]);
  const word = parts.map((part) => b.u2u32(part)).reduce((low, byte, i) => b.ior(low, b.ishl(byte, b.int(8 * i))));
  return b.convert(word, 'uint', 'uint', bitSize);
}
