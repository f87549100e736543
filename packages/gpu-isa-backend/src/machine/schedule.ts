/**
 * A list scheduler that hides the latency of loads. Instructions issue in their given order, except that a load within
 * a window ahead issues early, with whatever computes its address, if its inputs have arrived and the registers that it
 * then holds stay within a goal. Loads that issue together end up side by side, where they can form a clause.
 */
import { Effect, isValue, type MachineBlock, type MachineFunction, type MachineInstr } from './ir.js';
import { DemandMeter, LIVE_OUT, type Liveness } from './liveness.js';

const windowSize = 160;
const maxCandidates = 24;
/** How many instructions may move up along with one load. */
const maxCompanions = 32;
/** Demand this close to a file's size may spill once results cannot overlap operands. */
const widestResult = 16;
/** How often to look ahead, when no stall calls for it. */
const lookaheadInterval = 16;

/**
 * Moves loads up within their blocks.
 * @param goal For each file, how high early loads may raise the demand, unless other code needs more anyway.
 */
export function scheduleLoads<D>(fn: MachineFunction<D>, liveness: Liveness, goal: readonly number[]): void {
  const scheduler = new Scheduler(fn, liveness, goal);
  for (const block of fn.blocks) {
    if (block.instrs.some((instr) => instr.latency > 0)) scheduler.schedule(block);
  }
}

class Scheduler<D> {
  private readonly meter: DemandMeter<D>;
  /** For each value: the index of its definition until that issues, then -1; when it arrives; its unissued uses. */
  private readonly pendingDef: Int32Array;
  private readonly arrival: Int32Array;
  private readonly usesLeft: Int32Array;
  private clock = 0;

  private instrs: MachineInstr<D>[] = [];
  private out: MachineInstr<D>[] = [];
  private issued: Int32Array = new Int32Array(0);
  private demand: Int32Array = new Int32Array(0);
  private cursor = 0;

  constructor(
    private readonly fn: MachineFunction<D>,
    liveness: Liveness,
    private readonly goal: readonly number[],
  ) {
    this.meter = new DemandMeter(fn, liveness);
    this.pendingDef = fn.arena.table(fn.valueCount, -1);
    this.arrival = fn.arena.table(fn.valueCount);
    this.usesLeft = fn.arena.table(fn.valueCount);
  }

  schedule(block: MachineBlock<D>): void {
    const instrs = (this.instrs = block.instrs);
    this.out = [];
    this.issued = this.fn.arena.table(instrs.length);
    this.demand = this.fn.arena.table(instrs.length * this.goal.length);
    this.meter.measure(block, this.demand);
    for (let i = 0; i < instrs.length; i++) {
      for (const def of instrs[i].defs) if (isValue(def)) this.pendingDef[def] = i;
      for (const use of instrs[i].uses) if (isValue(use)) this.usesLeft[use]++;
    }

    const lastLoad = instrs.findLastIndex(({ latency }) => latency > 0);
    let nextLookahead = 0;
    for (let i = 0; i < instrs.length; i++) {
      if (this.issued[i]) continue;
      this.cursor = i;
      const instr = instrs[i];
      if (i <= lastLoad && (i >= nextLookahead || instr.latency > 0 || this.inputsArrive(instr) > this.clock)) {
        while (!this.issued[i] && this.issueLoads(Math.max(this.clock, this.inputsArrive(instr))));
        nextLookahead = i + lookaheadInterval;
      }
      if (!this.issued[i]) this.issue(i);
      if (instr.effects & (Effect.barrier | Effect.writes)) nextLookahead = 0;
    }
    block.instrs = this.out;
  }

  private inputsArrive(instr: MachineInstr<D>): number {
    let time = 0;
    for (const use of instr.uses) if (isValue(use) && this.arrival[use] > time) time = this.arrival[use];
    return time;
  }

  private issue(index: number): void {
    this.take(index);
    this.emit(this.instrs[index]);
  }

  private take(index: number): void {
    const { defs, uses } = this.instrs[index];
    this.issued[index] = 1;
    for (const def of defs) if (isValue(def)) this.pendingDef[def] = -1;
    for (const use of uses) if (isValue(use)) this.usesLeft[use]--;
  }

  private emit(instr: MachineInstr<D>): void {
    this.clock = Math.max(this.clock, this.inputsArrive(instr)) + 1;
    for (const def of instr.defs) if (isValue(def)) this.arrival[def] = this.clock + instr.latency;
    this.out.push(instr);
  }

  /** Issues the loads ahead whose inputs arrive by `deadline`. Returns whether there were any. */
  private issueLoads(deadline: number): boolean {
    const { instrs } = this;
    const loads: MachineInstr<D>[] = [];
    const end = Math.min(instrs.length, this.cursor + windowSize);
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
        for (const def of instr.defs) if (isValue(def)) this.arrival[def] = LIVE_OUT;
        loads.push(instr);
      }
    }
    // The slowest go first, and like stays with like.
    for (const load of loads.sort((a, b) => b.latency - a.latency)) this.emit(load);
    return loads.length > 0;
  }

  /** A load and the unissued instructions that it depends on, in order; undefined if those cannot all issue now. */
  private withCompanions(load: number, deadline: number): number[] | undefined {
    const group = [load];
    for (const index of group) {
      for (const use of this.instrs[index].uses) {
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
    return group.sort((a, b) => a - b);
  }

  /** Adds what the group holds to the demand of the instructions that it passes, unless that breaks the goal. */
  private claimRegisters(group: readonly number[]): boolean {
    const { demand, goal, usesLeft } = this;
    const { fileOf } = this.fn;
    const growth = goal.map(() => 0);
    const isDead = (value: number): boolean => usesLeft[value] === 0 && this.meter.lastUse[value] !== LIVE_OUT;
    for (const index of group) {
      const { defs, uses } = this.instrs[index];
      for (const def of defs) if (isValue(def)) growth[fileOf[def]]++;
      for (const use of uses) {
        if (!isValue(use)) continue;
        usesLeft[use]--;
        if (isDead(use)) growth[fileOf[use]]--;
      }
    }
    for (const index of group) for (const use of this.instrs[index].uses) if (isValue(use)) usesLeft[use]++;

    const load = group[group.length - 1];
    for (let file = 0; file < goal.length; file++) {
      if (growth[file] <= 0) continue;
      const { count, reserved } = this.fn.files[file];
      const peak = this.meter.peak[file];
      const limit = peak + widestResult < count - reserved.length ? Math.max(goal[file], peak) : goal[file];
      for (let i = this.cursor; i < load; i++) {
        const passed = !this.issued[i] && !group.includes(i);
        if (passed && demand[i * goal.length + file] + growth[file] > limit) return false;
      }
    }
    for (let file = 0; file < goal.length; file++) {
      for (let i = this.cursor; i < load; i++) demand[i * goal.length + file] += growth[file];
    }
    return true;
  }
}
