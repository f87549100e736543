/**
 * A running count of a function's instructions, by sort, so that a pass can be skipped without a look at the code.
 *
 * It may count too many, since a branch or a loop is removed whole, with its instructions still in it. That costs a
 * pass run at worst. It never counts too few.
 */
import type { BitSize } from '@tepui/core';
import type { AluOp } from '../ops/alu-op.js';
import type { IntrinsicOp } from '../ops/intrinsic-op.js';
import { texOps } from '../ops/texture.js';
import type { Instr } from './instr.js';

const namedSorts = [...texOps, 'array', 'cast', 'call', 'return', 'phi', 'undef'] as const;

/** What the census tells apart: an opcode, a texture operation, or one of a few kinds of instruction. */
export type Sort = AluOp | IntrinsicOp | (typeof namedSorts)[number];

const namedSlots: ReadonlyMap<unknown, number> = new Map(namedSorts.map((name, slot) => [name, slot]));
const otherSlot = namedSorts.length;
const firstOpcodeSlot = otherSlot + 1;

/** Marks an opcode that is not yet in `opcodes`. A count of 0 means that it is listed, but no longer occurs. */
const unseen = -1;

export class Census {
  total = 0;
  /** ALU instructions that compute several channels, or reduce them. Those that only move channels do not count. */
  vectors = 0;
  private bitSizes = 0;
  private readonly counts: number[] = [];
  private readonly opcodes: (AluOp | IntrinsicOp)[] = [];

  has(sort: Sort): boolean {
    return this.hasSlot(slotOf(sort));
  }

  /** The same, for a sort whose `slotOf` is known. @internal */
  hasSlot(slot: number): boolean {
    return slot < this.counts.length && this.counts[slot] > 0;
  }

  hasOpcode(test: (op: AluOp | IntrinsicOp) => boolean): boolean {
    return this.opcodes.some((op) => this.has(op) && test(op));
  }

  /** Whether any value has ever had this size. */
  hasBitSize(bitSize: BitSize): boolean {
    return (this.bitSizes & bitSize) !== 0;
  }

  /**
   * Returns a receipt, which records how the instruction was counted. `remove` takes that, since a pass may change the
   * instruction in between.
   */
  add(instr: Instr): number {
    const { counts } = this;
    const op = instr.kind === 'alu' || instr.kind === 'intrinsic' ? instr.op : null;
    const slot = op ? firstOpcodeSlot + op.id : namedSlotOf(instr);
    while (counts.length <= slot) counts.push(unseen);
    if (counts[slot] !== unseen) counts[slot]++;
    else {
      counts[slot] = 1;
      if (op) this.opcodes.push(op);
    }
    const vector = op?.kind === 'alu' && computesVector(op, instr.components) ? 1 : 0;
    this.total++;
    this.vectors += vector;
    this.bitSizes |= instr.bitSize;
    return slot * 2 + vector;
  }

  remove(receipt: number): void {
    this.counts[receipt >> 1]--;
    this.vectors -= receipt & 1;
    this.total--;
  }
}

/** Where a census counts a sort. */
export function slotOf(sort: Sort): number {
  return typeof sort === 'string' ? (namedSlots.get(sort) ?? otherSlot) : firstOpcodeSlot + sort.id;
}

function namedSlotOf({ kind, op }: Instr): number {
  // Constants and `var` and `struct` derefs are common and have no slot of their own, so they skip the lookup.
  if (kind === 'const' || op === 'var' || op === 'struct') return otherSlot;
  return namedSlots.get(op ?? kind) ?? otherSlot;
}

/** Whether an instruction with this opcode and width works on several channels at once. */
export function computesVector(op: AluOp, components: number): boolean {
  return op.reduction !== undefined || (components > 1 && op.result.components === 0 && !op.moves);
}
