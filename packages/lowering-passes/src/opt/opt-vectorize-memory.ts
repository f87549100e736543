import {
  Builder,
  controlFlowGraph,
  definePass,
  eachFunction,
  effectOf,
  features,
  fullMask,
  hasIndex,
  integerRange,
} from '@tepui/nir';
import type { Block, Value } from '@tepui/nir';
import { mayAlias, memoryAccessOf, memoryOps, shareBase, type MemoryAccess } from '../shared/memory-access.js';
import { accessLike, alignmentAt, type Stored } from '../shared/rebuild-access.js';

const maxComponents = 4;
/** How many accesses wait for a neighbour at once. */
const maxOpen = 16;

/**
 * Within a block, a load moves up into an earlier one, and a store down into a later one, so a store that is overwritten
 * goes too. Loads of uniform buffers at constant offsets are left to the back end, which has wider ones for them.
 *
 * Hardware finds all of an access out of bounds if it starts at a negative offset. With `robust`, no merged access may.
 */
export const optVectorizeMemory = definePass({
  name: 'opt-vectorize-memory',
  summary: 'Merges loads, and stores, of neighbouring words.',
  defaults: { robust: false },
  looksFor: memoryOps,
  introduces: [features.vecs],
  run: (shader, { robust }) =>
    eachFunction(shader, (fn) => {
      const { version } = fn;
      const b = new Builder(fn);
      for (const block of controlFlowGraph(fn).blocks) vectorizeBlock(b, block, robust);
      return fn.version !== version;
    }),
});

function vectorizeBlock(b: Builder, block: Block, robust: boolean): void {
  /** Accesses that could still merge, and the stores and atomics since the first of them, in order. */
  let open: MemoryAccess[] = [];
  for (let instr = block.first, next; instr !== null; instr = next) {
    next = instr.next;
    if (instr.kind === 'alu' || instr.kind === 'const') continue;
    const access = memoryAccessOf(instr);
    if (!access || access.isCoherent) {
      if (open.length > 0 && mayTouchMemory(instr)) open = [];
      continue;
    }
    if (access.space === 'ubo' && !access.variable) continue;
    const position = partnerOf(access, open, robust);
    if (position < 0) open.push(access);
    else if (access.action === 'read') open[position] = mergeLoads(b, open[position], access);
    else open.push(mergeStores(b, open.splice(position, 1)[0], access));
    if (open.length > maxOpen) open.shift();
  }
}

function partnerOf(access: MemoryAccess, open: readonly MemoryAccess[], robust: boolean): number {
  return open.findLastIndex(
    (earlier, i) =>
      canMerge(earlier, access) && !(robust && mayWrap(earlier, access)) && isClear(earlier, access, open.slice(i + 1)),
  );
}

function mayTouchMemory(instr: Value): boolean {
  return instr.kind === 'tex' || effectOf(instr) !== 'pure';
}

function canMerge(a: MemoryAccess, b: MemoryAccess): boolean {
  if (a.action === 'atomic' || a.instr.op !== b.instr.op || !shareBase(a, b)) return false;
  if (a.data.bitSize !== 32 || b.data.bitSize !== 32 || (a.start - b.start) % 4 !== 0) return false;
  const span = Math.max(a.end, b.end) - Math.min(a.start, b.start);
  return a.start <= b.end && b.start <= a.end && span <= maxComponents * 4 && a.qualifiers === b.qualifiers;
}

/** Whether one of two accesses to a buffer may be at a negative offset, and the other inside it. */
function mayWrap(a: MemoryAccess, b: MemoryAccess): boolean {
  if (!a.buffer) return false;
  const { variable, start, instr } = a.start < b.start ? a : b;
  const end = Math.max(a.end, b.end);
  if (hasIndex(instr, 'align') && end - start <= instr.data.align) return false;
  return start < 0 || (variable !== null && integerRange(variable.value, variable.channel).max + end > 2 ** 32);
}

/** Whether the access that moves may pass those in between. */
function isClear(earlier: MemoryAccess, later: MemoryAccess, between: readonly MemoryAccess[]): boolean {
  if (earlier.action === 'write') return !between.some((other) => mayAlias(other, earlier));
  return !between.some((other) => other.action !== 'read' && mayAlias(other, later));
}

function mergeLoads(b: Builder, earlier: MemoryAccess, later: MemoryAccess): MemoryAccess {
  const merged = widen(b.before(earlier.instr), earlier, later, undefined);
  for (const { instr, start } of [earlier, later]) {
    const part = b.slice(merged.instr, (start - merged.start) / 4, instr.components);
    instr.replaceWith(part);
    b.after(merged.instr);
  }
  return merged;
}

function mergeStores(b: Builder, earlier: MemoryAccess, later: MemoryAccess): MemoryAccess {
  b.before(later.instr);
  const start = Math.min(earlier.start, later.start);
  const words = Array<Value | null>((Math.max(earlier.end, later.end) - start) / 4).fill(null);
  for (const { instr, mask, start: from } of [earlier, later]) {
    b.channels(instr.src(0)).forEach((word, i) => {
      if ((mask >> i) & 1) words[(from - start) / 4 + i] = word;
    });
  }
  const writeMask = words.reduce((mask, word, i) => (word ? mask | (1 << i) : mask), 0);
  const merged = widen(b, later, earlier, { value: b.vec(words.map((word) => word ?? b.undef(1, 32))), writeMask });
  earlier.instr.remove();
  later.instr.remove();
  return merged;
}

/** An access like `kept`, and where it stands, that also covers `other`. */
function widen(b: Builder, kept: MemoryAccess, other: MemoryAccess, store?: Stored): MemoryAccess {
  const lower = other.start < kept.start ? other : kept;
  const { start } = lower;
  const end = Math.max(kept.end, other.end);
  const extent = { start, align: alignmentAt(lower, start), components: (end - start) / 4, bitSize: 32 } as const;
  const instr = accessLike(b, kept, extent, store);
  return {
    ...kept,
    instr,
    start,
    end,
    data: store?.value ?? instr,
    mask: store?.writeMask ?? fullMask(instr.components),
  };
}
