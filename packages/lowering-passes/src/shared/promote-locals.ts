/**
 * SSA construction for structured control flow. It takes one walk in source order, and needs no dominance frontiers.
 *
 * Each promotable part of a variable is a `Slot`, which holds the value last stored to it: a store sets that value, and
 * a load is replaced by it. Assignments are logged, so that the walk can undo one branch of an `if` before it enters
 * the other. In `x = 1; if (c) x = 2; use(x);` the branches end with 2 and 1, so `x` gets `phi(2, 1)` after the `if`. A
 * loop gets a phi in its header for each slot that it stores to, and the sources are filled in once the body has been
 * walked. Its breaks are merged at its exit, as the branches of an `if` are.
 */
import { addPhiSource, asDeref, Builder, controlFlowGraph, dominance, fullMask, intrinsics, is } from '@tepui/nir';
import type { Block, CfList, ControlFlowGraph, Dominance, If, Intrinsic, IntrinsicInstr, Loop } from '@tepui/nir';
import type { NirFunction, PhiInstr, Value } from '@tepui/nir';
import { enclosingVector } from './deref-access.js';
import { LocalStorage, type Slot } from './local-storage.js';

/** Replaces loads and stores of local variables by SSA values where it can. Returns whether anything changed. */
export function promoteLocals(fn: NirFunction): boolean {
  if (fn.locals.length === 0) return false;
  const { version } = fn;
  const storage = new LocalStorage(fn);
  new Renamer(fn, storage).list(fn.body, null);
  for (const deref of storage.derefs) if (!storage.inMemory.has(deref.data.variable)) deref.remove();
  fn.locals = fn.locals.filter((variable) => storage.inMemory.has(variable));
  return fn.version !== version;
}

type Held = Value | null;

/** The slots that need a phi at the start of a block, and what they hold on each edge into it. */
interface Merge {
  readonly slots: readonly Slot[];
  readonly edges: { readonly from: Block; readonly values: readonly Held[] }[];
}

interface LoopMerges {
  readonly header: Merge;
  readonly exit: Merge;
}

class Renamer {
  private readonly b: Builder;
  private readonly graph: ControlFlowGraph;
  private readonly dominance: Dominance;
  /** Each assignment so far on the current path, with the value that it overwrote. */
  private readonly assigned: Slot[] = [];
  private readonly overwritten: Held[] = [];
  private nextStore = 0;

  constructor(
    fn: NirFunction,
    private readonly storage: LocalStorage,
  ) {
    this.b = new Builder(fn);
    this.graph = controlFlowGraph(fn);
    this.dominance = dominance(fn);
  }

  list(list: CfList, merges: LoopMerges | null): void {
    for (let block: Block | undefined = list.first; block; block = block.next?.next) {
      this.block(block);
      if (block.next?.kind === 'if') this.branch(block.next, merges);
      else if (block.next) this.loop(block.next);
    }
    const op = list.last.jump?.op ?? (list.owner.kind === 'loop' ? 'continue' : undefined);
    if (merges && op && op !== 'return') addEdge(op === 'break' ? merges.exit : merges.header, list.last);
  }

  private block(block: Block): void {
    for (let instr = block.first, next; instr !== null; instr = next) {
      next = instr.next;
      if (instr.op !== intrinsics.load_deref && instr.op !== intrinsics.store_deref) continue;
      const slot = this.storage.promotedSlot(instr);
      if (!slot) continue;
      this.b.before(instr);
      if (!is(instr, intrinsics.store_deref)) instr.replaceWith(this.load(slot, instr));
      else if (!slot.outOfBounds) this.assign(slot, this.stored(slot, instr));
      instr.remove();
    }
  }

  private load(slot: Slot, load: IntrinsicInstr): Value {
    if (slot.outOfBounds) return this.b.zero(load.components, load.bitSize);
    const deref = asDeref(load.src(0));
    return enclosingVector(deref) ? this.b.extract(this.read(slot), deref.src(1)) : this.read(slot);
  }

  private stored(slot: Slot, store: Intrinsic<'store_deref'>): Value {
    const { b } = this;
    const deref = asDeref(store.src(0));
    const value = store.src(1);
    if (enclosingVector(deref)) return b.insertAt(this.read(slot), deref.src(1), value);
    const { writeMask } = store.data;
    if (writeMask === fullMask(slot.components)) return value;
    const old = this.read(slot);
    const channels: Value[] = [];
    for (let i = 0; i < slot.components; i++) channels.push(b.channel((writeMask >> i) & 1 ? value : old, i));
    return b.vec(channels);
  }

  private read(slot: Slot): Value {
    return slot.value ?? this.b.undef(slot.components, slot.bitSize);
  }

  private branch(node: If, merges: LoopMerges | null): void {
    const lists = [node.thenList, node.elseList];
    const outcomes = lists.map((list) => {
      const mark = this.assigned.length;
      this.list(list, merges);
      return { from: list.last, changes: this.undo(mark) };
    });
    if (outcomes.every(({ changes }) => changes.size === 0)) return;
    const arriving = outcomes.filter(({ from }) => !from.jump);
    const changed = new Set<Slot>();
    for (const { changes } of arriving) for (const slot of changes.keys()) changed.add(slot);
    const slots = [...changed].filter((slot) => this.mayBeRead(slot, node.next));
    const edges = arriving.map(({ from, changes }) => ({
      from,
      values: slots.map((slot) => changes.get(slot) ?? slot.value),
    }));
    this.merge({ slots, edges }, node.next);
  }

  private loop(node: Loop): void {
    const stored = this.storedIn(node);
    const start = node.body.first;
    const header: Merge = { slots: stored.filter((slot) => this.mayBeRead(slot, start)), edges: [] };
    const exit: Merge = { slots: stored.filter((slot) => this.mayBeRead(slot, node.next)), edges: [] };
    const mark = this.assigned.length;
    addEdge(header, node.prev);
    const phis = header.slots.map((slot) => this.assignPhi(slot, start));
    this.list(node.body, { header, exit });
    phis.forEach((phi, i) => this.fill(phi, header, i));
    this.undo(mark);
    this.merge(exit, node.next);
  }

  private storedIn(loop: Loop): Slot[] {
    const { stores } = this.storage;
    while (this.nextStore < stores.length && stores[this.nextStore].blockIndex <= loop.prev.index) this.nextStore++;
    const slots = new Set<Slot>();
    for (let i = this.nextStore; i < stores.length && stores[i].blockIndex < loop.next.index; i++) {
      if (stores[i].slot.isPromotable()) slots.add(stores[i].slot);
    }
    return [...slots];
  }

  /** A cheap bound on liveness. Without it, every temporary would get a phi at each level of nesting around it. */
  private mayBeRead({ home, lastRead }: Slot, block: Block): boolean {
    const survivesInto = (target: Block) => !home || (home !== target && this.dominance.dominates(home, target));
    if (lastRead < 0 || !survivesInto(block)) return false;
    const loop = this.graph.loops[block.index];
    return lastRead >= block.index || (loop !== null && survivesInto(loop.body.first));
  }

  private merge(merge: Merge, block: Block): void {
    const { slots, edges } = merge;
    if (edges.length === 0) return;
    slots.forEach((slot, i) => {
      const first = edges[0].values[i];
      if (edges.every(({ values }) => values[i] === first)) this.assign(slot, first);
      else this.fill(this.assignPhi(slot, block), merge, i);
    });
  }

  private assignPhi(slot: Slot, block: Block): PhiInstr {
    const phi = this.b.phi(slot.components, slot.bitSize, block);
    this.assign(slot, phi);
    return phi;
  }

  private fill(phi: PhiInstr, { edges }: Merge, index: number): void {
    for (const { from, values } of edges) {
      addPhiSource(phi, from, values[index] ?? this.b.atEnd(from).undef(phi.components, phi.bitSize));
    }
  }

  private assign(slot: Slot, value: Held): void {
    this.assigned.push(slot);
    this.overwritten.push(slot.value);
    slot.value = value;
  }

  /** Takes back the assignments since `mark`, and returns the last value that each of their slots was given. */
  private undo(mark: number): Map<Slot, Held> {
    const changes = new Map<Slot, Held>();
    while (this.assigned.length > mark) {
      const slot = this.assigned.pop() as Slot;
      if (!changes.has(slot)) changes.set(slot, slot.value);
      slot.value = this.overwritten.pop() as Held;
    }
    return changes;
  }
}

function addEdge({ slots, edges }: Merge, from: Block): void {
  edges.push({ from, values: slots.map((slot) => slot.value) });
}
