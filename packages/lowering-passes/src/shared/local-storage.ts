/** Finds the parts of local variables that can live in SSA values. */
import { memberCount, type BitSize, type Type } from '@tepui/core';
import { asDeref, constantUint, controlFlowGraph, dominance, fullMask, intrinsics, is } from '@tepui/nir';
import type { Block, DerefInstr, Dominance, Instr, IntrinsicInstr, NirFunction, Value, Variable } from '@tepui/nir';
import { valueShape } from '@tepui/nir/unstable';
import { enclosingVector } from './deref-access.js';

/** A variable, or a field, element or column at a constant position in one. Vectors are not split. */
export class Slot {
  /** The slot is indexed by a variable amount, or its address is taken, so it stays in memory with all its members. */
  pinned = false;
  outOfBounds = false;
  components = 0;
  bitSize: BitSize = 32;
  /**
   * A block that overwrites the whole slot and dominates every read, if there is one. No value of the slot is live on
   * entry to that block, nor outside the blocks that it dominates.
   */
  home: Block | null = null;
  accessed = false;
  /** The index of the last block that reads it. */
  lastRead = -1;
  /** What it holds at the point that renaming has reached. Null stands for undefined. */
  value: Value | null = null;
  private members: Map<number, Slot> | null = null;

  constructor(private readonly parent: Slot | null) {}

  member(index: number, count: number): Slot {
    this.members ??= new Map();
    let member = this.members.get(index);
    if (!member) this.members.set(index, (member = new Slot(this)));
    member.outOfBounds = this.outOfBounds || index >= count;
    return member;
  }

  isPromotable(): boolean {
    return !this.pinned && (this.parent?.isPromotable() ?? true);
  }
}

/** No index is known to be out of bounds while specialization can still lengthen the array, or in an abstract type. */
function mostMembers(type: Type): number {
  return type.kind === 'abstract' || (type.kind === 'array' && type.specLength) ? Infinity : memberCount(type);
}

export class LocalStorage {
  readonly derefs: DerefInstr[] = [];
  /** In source order. */
  readonly stores: { readonly slot: Slot; readonly blockIndex: number }[] = [];
  /** The variables of which some part stays in memory. */
  readonly inMemory = new Set<Variable | null>();
  private readonly roots = new Map<Variable | null, Slot>();
  private readonly slots: (Slot | undefined)[];
  /** The derefs below a variable index. Their slot is that of what is indexed. */
  private readonly indirect = new Set<Value>();
  private readonly dominance: Dominance;

  constructor(fn: NirFunction) {
    this.slots = new Array<Slot | undefined>(fn.valueCount);
    this.dominance = dominance(fn);
    for (const block of controlFlowGraph(fn).blocks) {
      for (let instr = block.first; instr !== null; instr = instr.next) this.scan(instr);
    }
  }

  /** The slot that a load or store accesses, if that can be promoted. */
  promotedSlot(access: IntrinsicInstr): Slot | undefined {
    const slot = this.slots[access.src(0).id];
    return slot?.isPromotable() ? slot : undefined;
  }

  private scan(instr: Instr): void {
    if (instr.kind === 'deref') {
      if (instr.data.mode !== 'local') return;
      this.slots[instr.id] = this.slotOf(instr);
      this.derefs.push(instr);
    } else if (instr.op === intrinsics.load_deref || instr.op === intrinsics.store_deref) {
      const slot = this.slots[instr.src(0).id];
      if (slot && this.indirect.size > 0 && this.indirect.has(instr.src(0))) this.pin(instr.src(0));
      else if (slot) this.noteAccess(slot, instr);
    } else if (instr.kind !== 'alu' && instr.kind !== 'phi') {
      for (let i = 0; i < instr.srcCount; i++) this.pin(instr.src(i));
    }
  }

  private slotOf(deref: DerefInstr): Slot | undefined {
    const { variable, field } = deref.data;
    if (deref.op === 'var') {
      let root = this.roots.get(variable);
      if (!root) this.roots.set(variable, (root = new Slot(null)));
      if (variable?.initializer) this.inMemory.add(variable);
      root.pinned ||= variable?.initializer !== undefined;
      return root;
    }
    const parent = asDeref(deref.src(0));
    const whole = this.slots[parent.id];
    if (this.indirect.has(parent)) this.indirect.add(deref);
    if (parent.data.type.kind === 'vector' || this.indirect.has(parent)) return whole;
    const index = deref.op === 'struct' ? field : constantUint(deref.src(1));
    if (index !== undefined) return whole?.member(index, mostMembers(parent.data.type));
    this.indirect.add(deref);
    return whole;
  }

  private pin(value: Value): void {
    const slot = this.slots[value.id];
    if (!slot) return;
    slot.pinned = true;
    this.inMemory.add(asDeref(value).data.variable);
  }

  private noteAccess(slot: Slot, access: IntrinsicInstr): void {
    const deref = asDeref(access.src(0));
    const vector = enclosingVector(deref);
    const { block } = access;
    const shape = slot.accessed ? undefined : valueShape((vector ?? deref).data.type);
    if (shape) {
      slot.components = shape.components;
      slot.bitSize = shape.bitSize;
    }
    const stores = is(access, intrinsics.store_deref);
    if (stores) this.stores.push({ slot, blockIndex: block.index });
    if (stores && !vector && access.data.writeMask === fullMask(slot.components)) {
      if (!slot.accessed) slot.home = block;
    } else {
      slot.lastRead = block.index;
      if (slot.home && !this.dominance.dominates(slot.home, block)) slot.home = null;
    }
    slot.accessed = true;
  }
}
