/**
 * A running count of a function's instructions, by sort, so that a pass can be skipped without a look at the code.
 *
 * It may count too many, since a branch or a loop is removed whole, with its instructions still in it. That costs a
 * pass run at worst. It never counts too few.
 */
import type { BitSize } from '@tepui/core';
import type { AluOp } from '../ops/alu-op.js';
import type { IntrinsicOp } from '../ops/intrinsic-op.js';
import { opcodeCount } from '../ops/opcode-id.js';
import { texOps } from '../ops/texture.js';
import type { AluInstr, Instr, IntrinsicInstr } from './instr.js';

const namedSorts = [...texOps, 'array', 'cast', 'call', 'return', 'phi', 'undef'] as const;

/** What the census tells apart: an opcode, a texture operation, or one of a few kinds of instruction. */
export type Sort = AluOp | IntrinsicOp | (typeof namedSorts)[number];

const namedSlots: ReadonlyMap<unknown, number> = new Map(namedSorts.map((name, slot) => [name, slot]));
const otherSlot = namedSorts.length;
const firstOpcodeSlot = otherSlot + 1;

export class Census {
  total = 0;
  /** ALU instructions that compute several channels, or reduce them. Those that only move channels do not count. */
  vectors = 0;
  private bitSizes = 0;
  /** By slot. An opcode has a count, if only of 0, once it is in `opcodes`. */
  private readonly counts = new Array<number | undefined>(firstOpcodeSlot + opcodeCount());
  private readonly opcodes: (AluOp | IntrinsicOp)[] = [];

  has(sort: Sort): boolean {
    return this.hasSlot(slotOf(sort));
  }

  /** The same, for a sort whose `slotOf` is known. @internal */
  hasSlot(slot: number): boolean {
    return (this.counts[slot] ?? 0) > 0;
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
    this.total++;
    this.bitSizes |= instr.bitSize;
    if (instr.kind !== 'alu' && instr.kind !== 'intrinsic') return this.count(namedSlotOf(instr), null) * 2;
    const vector = instr.kind === 'alu' && computesVector(instr.op, instr.components) ? 1 : 0;
    this.vectors += vector;
    return this.count(firstOpcodeSlot + instr.op.id, instr.op) * 2 + vector;
  }

  remove(receipt: number): void {
    (this.counts as number[])[receipt >> 1]--;
    this.vectors -= receipt & 1;
    this.total--;
  }

  private count(slot: number, op: AluOp | IntrinsicOp | null): number {
    const earlier = this.counts[slot];
    if (earlier === undefined && op !== null) this.opcodes.push(op);
    this.counts[slot] = (earlier ?? 0) + 1;
    return slot;
  }
}

/** Where a census counts a sort. */
export function slotOf(sort: Sort): number {
  return typeof sort === 'string' ? (namedSlots.get(sort) ?? otherSlot) : firstOpcodeSlot + sort.id;
}

function namedSlotOf(instr: Exclude<Instr, AluInstr | IntrinsicInstr>): number {
  // Constants and `var` and `struct` derefs are common and have no slot of their own, so they skip the lookup.
  if (instr.kind === 'const' || (instr.kind === 'deref' && (instr.op === 'var' || instr.op === 'struct')))
    return otherSlot;
  return namedSlots.get(instr.op ?? instr.kind) ?? otherSlot;
}

/** Whether an instruction with this opcode and width works on several channels at once. */
export function computesVector(op: AluOp, components: number): boolean {
  return op.reduction !== undefined || (components > 1 && op.result.components === 0 && !op.moves);
}
