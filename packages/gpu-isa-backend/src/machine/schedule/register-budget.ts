/**
 * Says which instructions of a block may issue ahead of their turn. One that does holds its results while all that it
 * passes are run, so it may go only if each of those has registers to spare. What is left can then always follow in
 * its given order: no choice of the scheduler's leads to a dead end.
 */
import { DemandMeter } from '../demand.js';
import { isValue, type MachineBlock, type MachineFunction, type MachineInstr } from '../ir.js';
import type { Liveness } from '../liveness.js';

/** Demand this close to a file's size may spill once results cannot overlap operands. */
const widestResult = 16;

export class RegisterBudget<D> {
  /** The first instruction that has not issued. */
  cursor = 0;
  /** If not, no order of the block can break the goal, and nothing is counted. */
  isTight = false;
  /** For each instruction, whether it has issued. */
  readonly issued: Int32Array;
  /** For each file, what `weigh` found. */
  readonly growth: Int32Array;

  private readonly meter: DemandMeter<D>;
  private instrs: readonly MachineInstr<D>[] = [];
  private readonly fileCount: number;
  private readonly limit: Int32Array;
  /** For each value, its uses that have not issued. Being live out of the block counts as one. */
  private readonly usesLeft: Int32Array;
  /** For each instruction and file: its demand in the given order, or once it has issued, the growth that it caused. */
  private readonly need: Int32Array;
  /** For each file, the sum of the growth of the instructions after the cursor. */
  private readonly ahead: Int32Array;

  constructor(
    private readonly fn: MachineFunction<D>,
    private readonly liveness: Liveness,
    private readonly goal: readonly number[],
    longestBlock: number,
  ) {
    const { arena } = fn;
    const files = (this.fileCount = goal.length);
    this.meter = new DemandMeter(fn, liveness);
    this.issued = arena.table(longestBlock + 1);
    this.usesLeft = arena.table(fn.valueCount);
    this.need = arena.table(longestBlock * files);
    this.growth = arena.table(files);
    this.limit = arena.table(files);
    this.ahead = arena.table(files);
  }

  /** @param instrs The block's, in a list that keeps their given order. */
  enter(block: MachineBlock<D>, instrs: readonly MachineInstr<D>[]): void {
    const { usesLeft } = this;
    this.instrs = instrs;
    this.cursor = 0;
    this.issued.fill(0, 0, instrs.length + 1);
    this.isTight = this.mayBreakGoal(block);
    if (!this.isTight) return;
    this.meter.measure(block, this.need.fill(0, 0, instrs.length * this.fileCount));
    for (let file = 0; file < this.fileCount; file++) this.limit[file] = this.limitOf(file);
    for (const value of this.liveness.liveOut[block.index]) usesLeft[value]++;
    for (let i = 0; i < instrs.length; i++) {
      const { uses } = instrs[i];
      for (let u = 0; u < uses.length; u++) if (isValue(uses[u])) usesLeft[uses[u]]++;
    }
  }

  leave(block: MachineBlock<D>): void {
    if (this.isTight) for (const value of this.liveness.liveOut[block.index]) this.usesLeft[value]--;
  }

  private mayBreakGoal({ index, phis, instrs }: MachineBlock<D>): boolean {
    const { limit: room, goal } = this;
    const { fileOf, widthOf } = this.fn;
    for (let file = 0; file < goal.length; file++) room[file] = goal[file];
    for (const value of this.liveness.liveIn[index]) if ((room[fileOf[value]] -= widthOf[value]) < 0) return true;
    for (const { defs } of phis) room[fileOf[defs[0]]] -= widthOf[defs[0]];
    for (let i = 0; i < instrs.length; i++) {
      const { defs } = instrs[i];
      for (let d = 0; d < defs.length; d++)
        if (isValue(defs[d]) && (room[fileOf[defs[d]]] -= widthOf[defs[d]]) < 0) return true;
    }
    return false;
  }

  /** Where other code needs more than the goal anyway, all that comes at the same cost may be used. */
  private limitOf(file: number): number {
    const { count, reserved, affordable } = this.fn.files[file];
    const goal = this.goal[file];
    const peak = this.meter.peak[file];
    const raised = Math.max(peak, affordable ? goal + affordable(peak) - affordable(goal) : goal);
    return raised + widestResult < count - reserved.length ? raised : goal;
  }

  /** Sets `growth` to how many more registers are in use if an instruction issues now. Returns whether any are. */
  weigh(index: number): boolean {
    if (!this.isTight || index === this.cursor) return false;
    const { uses } = this.instrs[index];
    this.consume(index);
    for (let i = 0; i < uses.length; i++) if (isValue(uses[i])) this.usesLeft[uses[i]]++;
    for (let file = 0; file < this.fileCount; file++) if (this.growth[file] > 0) return true;
    return false;
  }

  /**
   * Whether the instruction just weighed leaves enough of a file to those that it passes.
   * @param reserve How many more registers it must leave, up to half of all.
   */
  fits(index: number, file: number, reserve: number): boolean {
    const { need, issued, fileCount } = this;
    let room = this.limit[file] - this.growth[file] - this.ahead[file] - Math.min(reserve, this.limit[file] >> 1);
    for (let i = this.cursor; i < index; i++) {
      if (issued[i]) room += need[i * fileCount + file];
      else if (need[i * fileCount + file] > room) return false;
    }
    return true;
  }

  issue(index: number): void {
    const { issued, need, ahead, fileCount } = this;
    issued[index] = 1;
    if (!this.isTight) {
      while (issued[this.cursor]) this.cursor++;
      return;
    }
    this.consume(index);
    for (let file = 0; file < fileCount; file++) ahead[file] += need[index * fileCount + file] = this.growth[file];
    for (; issued[this.cursor]; this.cursor++)
      for (let file = 0; file < fileCount; file++) ahead[file] -= need[this.cursor * fileCount + file];
  }

  private consume(index: number): void {
    const { growth, usesLeft } = this;
    const { fileOf, widthOf } = this.fn;
    const { defs, uses } = this.instrs[index];
    for (let file = 0; file < this.fileCount; file++) growth[file] = 0;
    for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) growth[fileOf[defs[i]]] += widthOf[defs[i]];
    for (let i = 0; i < uses.length; i++)
      if (isValue(uses[i]) && --usesLeft[uses[i]] === 0) growth[fileOf[uses[i]]] -= widthOf[uses[i]];
  }
}
