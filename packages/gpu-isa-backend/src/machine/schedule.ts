/**
 * A list scheduler that hides the latency of loads. Instructions issue in their given order, except that a load within
 * a window ahead issues early, with whatever computes its address, if its inputs have arrived and the registers that it
 * then holds stay within a goal. Loads that issue together end up side by side, where they can form a clause.
 */
import { DemandMeter } from './demand.js';
import { Effect, isValue, type MachineBlock, type MachineFunction, type MachineInstr } from './ir.js';
import type { Liveness } from './liveness.js';

const windowSize = 160;
const maxCandidates = 24;
/** How many instructions may move up along with one load. */
const maxCompanions = 32;
/** Demand this close to a file's size may spill once results cannot overlap operands. */
const widestResult = 16;
/** How often to look ahead, when no stall calls for it. */
const lookaheadInterval = 16;
/** When the results arrive of a load that has been chosen, but has no place yet. */
const notYet = 0x7fffffff;
const noTable: Int32Array = new Int32Array(0);

/**
 * Moves loads up within their blocks.
 * @param goal For each file, how high early loads may raise the demand, unless other code needs more anyway.
 */
export function scheduleLoads<D>(fn: MachineFunction<D>, liveness: Liveness, goal: readonly number[]): void {
  const blocks = fn.blocks.filter(({ instrs }) => instrs.some(isLoad));
  if (blocks.length === 0) return;
  const scheduler = new Scheduler(fn, liveness, goal);
  for (let i = 0; i < blocks.length; i++) scheduler.schedule(blocks[i], i === blocks.length - 1);
}

const isLoad = ({ latency }: MachineInstr<unknown>): boolean => latency > 0;

/** For a few items, inserting each takes a fraction of the time that `sort` needs to start. */
function sorted(list: number[]): number[] {
  for (let next = 1; next < list.length; next++) {
    const item = list[next];
    let at = next;
    for (; at > 0 && list[at - 1] > item; at--) list[at] = list[at - 1];
    list[at] = item;
  }
  return list;
}

class Scheduler<D> {
  private readonly meter: DemandMeter<D>;
  /** For each value, the index of its definition until that issues, and then -1. */
  private readonly pendingDef: Int32Array;
  /** For each value, the cycle in which it is ready. */
  private readonly arrival: Int32Array;
  /** For each value, its uses that have not issued. Being live out of the block counts as one. */
  private readonly usesLeft: Int32Array;
  /** For each file, how many more registers are in use if the group at hand issues now. */
  private readonly growth: number[];
  private clock = 0;

  private instrs: MachineInstr<D>[] = [];
  private out: MachineInstr<D>[] = [];
  private issued = noTable;
  private demand = noTable;
  private cursor = 0;
  private emitted = 0;

  constructor(
    private readonly fn: MachineFunction<D>,
    private readonly liveness: Liveness,
    private readonly goal: readonly number[],
  ) {
    this.meter = new DemandMeter(fn, liveness);
    this.pendingDef = fn.arena.table(fn.valueCount, -1);
    this.arrival = fn.arena.table(fn.valueCount);
    this.usesLeft = fn.arena.table(fn.valueCount);
    this.growth = goal.slice();
  }

  /** @param isLast No later block has loads, so nothing need be timed once this one's have issued. */
  schedule(block: MachineBlock<D>, isLast: boolean): void {
    const { pendingDef, usesLeft } = this;
    const liveOut = this.liveness.liveOut[block.index];
    const instrs = (this.instrs = block.instrs);
    this.out = instrs.slice();
    this.emitted = 0;
    this.issued = this.fn.arena.table(instrs.length);
    this.demand = this.fn.arena.table(instrs.length * this.goal.length);
    this.meter.measure(block, this.demand);
    for (let i = 0; i < instrs.length; i++) {
      const { defs, uses } = instrs[i];
      for (let d = 0; d < defs.length; d++) if (isValue(defs[d])) pendingDef[defs[d]] = i;
      for (let u = 0; u < uses.length; u++) if (isValue(uses[u])) usesLeft[uses[u]]++;
    }
    for (const value of liveOut) usesLeft[value]++;

    let nextLookahead = 0;
    let lastLoad = instrs.findLastIndex(isLoad);
    for (let i = 0; i < instrs.length; i++) {
      if (this.issued[i]) continue;
      const instr = instrs[i];
      if (isLast && i > lastLoad) {
        this.out[this.emitted++] = instr;
        continue;
      }
      this.cursor = i;
      if (i <= lastLoad && (i >= nextLookahead || instr.latency > 0 || this.inputsArrive(instr) > this.clock)) {
        while (!this.issued[i] && this.issueLoads(Math.max(this.clock, this.inputsArrive(instr)), lastLoad));
        nextLookahead = i + lookaheadInterval;
      }
      if (!this.issued[i]) this.issue(i);
      if (instr.effects & (Effect.barrier | Effect.writes)) nextLookahead = 0;
      while (lastLoad > i && (this.issued[lastLoad] || instrs[lastLoad].latency === 0)) lastLoad--;
    }
    for (const value of liveOut) usesLeft[value]--;
    block.instrs = this.out;
  }

  private inputsArrive({ uses }: MachineInstr<D>): number {
    const { arrival } = this;
    let time = 0;
    for (let i = 0; i < uses.length; i++) if (isValue(uses[i]) && arrival[uses[i]] > time) time = arrival[uses[i]];
    return time;
  }

  private issue(index: number): void {
    this.take(index);
    this.emit(this.instrs[index]);
  }

  private take(index: number): void {
    const { defs, uses } = this.instrs[index];
    this.issued[index] = 1;
    for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) this.pendingDef[defs[i]] = -1;
    for (let i = 0; i < uses.length; i++) if (isValue(uses[i])) this.usesLeft[uses[i]]--;
  }

  private emit(instr: MachineInstr<D>): void {
    this.clock = Math.max(this.clock, this.inputsArrive(instr)) + 1;
    this.setArrival(instr, this.clock + instr.latency);
    this.out[this.emitted++] = instr;
  }

  private setArrival({ defs }: MachineInstr<D>, time: number): void {
    for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) this.arrival[defs[i]] = time;
  }

  /** Issues the loads ahead whose inputs arrive by `deadline`. Returns whether there were any. */
  private issueLoads(deadline: number, lastLoad: number): boolean {
    const { instrs } = this;
    const loads: MachineInstr<D>[] = [];
    const end = Math.min(lastLoad + 1, this.cursor + windowSize);
    let pastStore = false;
    for (let i = this.cursor, candidates = 0; i < end && candidates < maxCandidates; i++) {
      if (this.issued[i]) continue;
      const instr = instrs[i];
      if (instr.effects & Effect.barrier) break;
      if (instr.effects & Effect.writes) pastStore = true;
      else if (instr.latency > 0 && !(pastStore && instr.effects & Effect.reads)) {
        candidates++;
        const group = this.withCompanions(i, deadline);
        if (!group || !this.claimRegisters(group)) continue;
        for (const index of group) if (index !== i) this.issue(index);
        this.take(i);
        this.setArrival(instr, notYet);
        // The slowest go first, and like stays with like.
        let place = loads.length;
        for (; place > 0 && loads[place - 1].latency < instr.latency; place--) loads[place] = loads[place - 1];
        loads[place] = instr;
      }
    }
    for (const load of loads) this.emit(load);
    return loads.length > 0;
  }

  /** A load and the unissued instructions that it depends on, in order; undefined if those cannot all issue now. */
  private withCompanions(load: number, deadline: number): number[] | undefined {
    const group = [load];
    for (let member = 0; member < group.length; member++) {
      const { uses } = this.instrs[group[member]];
      for (let i = 0; i < uses.length; i++) {
        const use = uses[i];
        if (!isValue(use)) continue;
        const producer = this.pendingDef[use];
        if (producer < 0) {
          if (this.arrival[use] > deadline) return undefined;
        } else if (!group.includes(producer)) {
          const { effects, latency } = this.instrs[producer];
          if (latency > 0 || effects & ~Effect.earlyClobber || group.length > maxCompanions) return undefined;
          group.push(producer);
        }
      }
    }
    return sorted(group);
  }

  /** Adds what the group holds to the demand of the instructions that it passes, unless that breaks the goal. */
  private claimRegisters(group: readonly number[]): boolean {
    const { demand, goal, usesLeft, growth } = this;
    const { fileOf, widthOf } = this.fn;
    const load = group[group.length - 1];
    if (load === this.cursor) return true;
    for (let file = 0; file < growth.length; file++) growth[file] = 0;
    for (const index of group) {
      const { defs, uses } = this.instrs[index];
      for (const def of defs) if (isValue(def)) growth[fileOf[def]] += widthOf[def];
      for (const use of uses) if (isValue(use) && --usesLeft[use] === 0) growth[fileOf[use]] -= widthOf[use];
    }
    for (const index of group) for (const use of this.instrs[index].uses) if (isValue(use)) usesLeft[use]++;

    for (let file = 0; file < goal.length; file++) {
      if (growth[file] <= 0) continue;
      const { count, reserved } = this.fn.files[file];
      const peak = this.meter.peak[file];
      const limit = peak + widestResult < count - reserved.length ? Math.max(goal[file], peak) : goal[file];
      for (let i = this.cursor; i < load; i++) {
        if (demand[i * goal.length + file] + growth[file] > limit && !this.issued[i] && !group.includes(i))
          return false;
      }
    }
    for (let file = 0; file < goal.length; file++) {
      if (growth[file] === 0) continue;
      for (let i = this.cursor; i < load; i++) demand[i * goal.length + file] += growth[file];
    }
    return true;
  }
}
