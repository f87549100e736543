/**
 * A list scheduler that hides latency. It keeps a clock, and of the instructions whose operands are there it issues the
 * one that starts the longest path, as far as the registers allow. Loads of one kind that are ready together issue side
 * by side, where they can form a clause.
 */
import { Effect, isValue, type MachineBlock, type MachineFunction, type MachineInstr } from '../ir.js';
import type { Liveness } from '../liveness.js';
import { Dependencies, Edge, NO_EDGE } from './dependencies.js';
import { maxNodes, maxRank, Queue } from './queue.js';
import { RegisterBudget } from './register-budget.js';
import { plainModel, ticks, type Timing, type TimingModel } from './timing.js';

/** A load lets paths go first that are shorter by up to this part of its latency: they are the addresses of its like. */
const patienceShift = 4;
/** An unordered load may join more urgent ones for this long after the first. Any later, it would hold them up. */
const joiningTime = ticks(8);
/** An access that takes this long goes to memory. */
const slow = ticks(200);

/**
 * Moves loads up within their blocks, and with a `model` puts other work between any result and its use.
 * @param goal For each file, how high early instructions may raise the demand, unless other code needs more anyway.
 */
export function scheduleLoads<D, Instr extends MachineInstr<D>>(
  fn: MachineFunction<D, Instr>,
  liveness: Liveness,
  goal: readonly number[],
  model: TimingModel<Instr> = plainModel,
): void {
  let longest = 0;
  for (const { instrs } of fn.blocks) longest = Math.max(longest, instrs.length);
  if (longest < 2) return;
  const scheduler = new Scheduler(fn, liveness, goal, model, longest);
  for (const block of fn.blocks) scheduler.schedule(block);
}

class Scheduler<D, Instr extends MachineInstr<D>> {
  private readonly graph: Dependencies<D, Instr>;
  private readonly budget: RegisterBudget<D>;
  /** For each value, when it is there. */
  private readonly arrival: Int32Array;
  private now = 1;
  private intervalEnd = 0;

  /** A node that nothing blocks is in one of these: by when it is ready, and once it is, by its height. */
  private readonly waiting: Queue;
  private readonly loads: Queue;
  private readonly others: Queue;
  /** For each file, the nodes that wait for registers, which are granted by `claimRank`, to fillers last. */
  private readonly starved: Queue[] = [];
  /** For each file, the width of the results of the run's slow loads that have yet to issue. */
  private readonly slowResults: Int32Array;

  /** The unordered loads that nothing has waited for: when the first issued, when the last ends, and the top height. */
  private unorderedStart = 0;
  private unorderedEnd = 0;
  private unorderedHeight = -1;
  /** For each node, when the last unordered load that it uses issued. */
  private readonly usesUnordered: Int32Array;

  private instrs: readonly Instr[] = [];
  private out: Instr[] = [];
  private emitted = 0;
  /** The index in `instrs` of the run's first node, and the time at which it began. */
  private start = 0;
  private startTime = 0;
  /** The timing of the last instruction, if that was a load. */
  private clause: Timing | undefined = undefined;

  constructor(
    private readonly fn: MachineFunction<D, Instr>,
    liveness: Liveness,
    goal: readonly number[],
    private readonly model: TimingModel<Instr>,
    longestBlock: number,
  ) {
    const nodes = Math.min(longestBlock, maxNodes);
    this.arrival = fn.arena.table(fn.valueCount);
    this.graph = new Dependencies(fn, model, this.arrival, nodes);
    this.budget = new RegisterBudget(fn, liveness, goal, longestBlock);
    this.usesUnordered = fn.arena.table(nodes);
    this.waiting = new Queue(fn.arena.table(nodes));
    this.loads = new Queue(fn.arena.table(nodes));
    this.others = new Queue(fn.arena.table(nodes));
    for (let file = 0; file < goal.length; file++) this.starved.push(new Queue(fn.arena.table(nodes)));
    this.slowResults = fn.arena.table(goal.length);
  }

  schedule(block: MachineBlock<D, Instr>): void {
    const instrs = (this.instrs = block.instrs);
    if (instrs.length < 2) return;
    this.out = instrs.slice();
    this.emitted = 0;
    this.budget.enter(block);
    while (this.emitted < instrs.length) {
      const count = this.runLength(this.emitted);
      if (count > 1) this.scheduleRun(count);
      else this.issueInPlace(instrs[this.emitted]);
    }
    this.budget.leave(block);
    block.instrs = this.out;
  }

  /** How many instructions from `start` on may change places. */
  private runLength(start: number): number {
    const { instrs, model } = this;
    const limit = Math.min(instrs.length, start + maxNodes);
    let end = start;
    for (; end < limit; end++) {
      const instr = instrs[end];
      if (!(instr.effects & (Effect.barrier | Effect.terminator))) continue;
      if (end > start && model.belongTogether(instrs[end - 1], instr)) return end - 1 - start;
      if (instr.effects & Effect.terminator || !model.timingOf(instr).changesLanes) break;
    }
    return end - start;
  }

  private issueInPlace(instr: Instr): void {
    for (const use of instr.uses) if (isValue(use)) this.now = Math.max(this.now, this.arrival[use]);
    this.emit(this.emitted, this.model.timingOf(instr));
  }

  private scheduleRun(count: number): void {
    const { graph, budget, waiting } = this;
    const start = (this.start = this.emitted);
    this.startTime = this.now;
    this.clause = undefined;
    graph.build(this.instrs, start, count);
    for (let node = 0; node < count; node++) {
      this.usesUnordered[node] = 0;
      if (graph.latency[node] >= slow) this.countResults(node, 1);
      if (graph.blockers[node] === 0) this.release(node);
    }
    while (this.emitted < start + count) {
      while (waiting.size > 0 && waiting.firstRank <= this.now - this.startTime) this.makeReady(waiting.take());
      this.grantRegisters();
      const node = this.takeBest();
      if (node >= 0) {
        if (!budget.issued[start + node] && this.isOnTime(node) && this.hasRegisters(node)) this.issue(node, count);
      } else if (waiting.size > 0) this.now = this.startTime + waiting.firstRank;
      else this.issue(budget.cursor - start, count);
    }
    // An instruction that went with its neighbour is still in a queue.
    waiting.size = this.loads.size = this.others.size = 0;
    for (const queue of this.starved) queue.size = 0;
  }

  private release(node: number): void {
    const { readyAt, timings } = this.graph;
    if (timings[node].isLate) return;
    if (readyAt[node] <= this.now) this.makeReady(node);
    else this.waiting.add(node, readyAt[node] - this.startTime);
  }

  private makeReady(node: number): void {
    const { height, latency } = this.graph;
    if (this.instrs[this.start + node].latency === 0) this.others.add(node, maxRank - height[node]);
    else this.loads.add(node, maxRank - height[node] + (latency[node] >> patienceShift));
  }

  private takeBest(): number {
    const { loads, others } = this;
    if (loads.size === 0) return others.size === 0 ? -1 : others.take();
    const isBest = others.size === 0 || loads.firstRank <= others.firstRank;
    return isBest || this.graph.timings[loads.first] === this.clause ? loads.take() : others.take();
  }

  /** If the node would stall for more than its operands, this makes it wait. */
  private isOnTime(node: number): boolean {
    const { now, unorderedStart, unorderedEnd, unorderedHeight } = this;
    const timing = this.graph.timings[node];
    let time = timing.interval > 0 ? this.intervalEnd : 0;
    if (unorderedHeight >= 0 && unorderedEnd > now) {
      const holdsUp =
        timing.isUnordered &&
        timing !== this.clause &&
        now > unorderedStart + joiningTime &&
        this.graph.height[node] < unorderedHeight;
      if (holdsUp || this.usesUnordered[node] >= unorderedStart) time = Math.max(time, unorderedEnd);
    }
    if (time <= now || now - this.startTime >= maxRank) return true;
    this.waiting.add(node, time - this.startTime);
    return false;
  }

  /** If not, this makes it wait for them. */
  private hasRegisters(node: number): boolean {
    const { budget, starved } = this;
    const index = this.start + node;
    if (!budget.weigh(index)) return true;
    for (let file = 0; file < starved.length; file++) {
      if (budget.growth[file] <= 0) continue;
      const queue = starved[file];
      const rank = this.reserveFor(node, file) > 0 ? maxRank : this.claimRank(node);
      if (queue.wouldBeFirst(node, rank) && this.fits(node, file)) continue;
      queue.add(node, rank);
      return false;
    }
    return true;
  }

  /**
   * Registers go by the given order, but a node moves up a place for each cycle of its height. Otherwise the late loads
   * of one long sum would take them all, and the next sum could not start beside it.
   */
  private claimRank(node: number): number {
    return (maxRank >> 1) + node - Math.floor(this.graph.height[node] / ticks(1));
  }

  private grantRegisters(): void {
    const { budget, starved } = this;
    for (let file = 0; file < starved.length; file++) {
      const queue = starved[file];
      while (queue.size > 0 && budget.issued[this.start + queue.first]) queue.take();
      if (queue.size === 0) continue;
      const node = queue.first;
      if (!budget.weigh(this.start + node) || this.fits(node, file)) this.makeReady(queue.take());
    }
  }

  /** For the node that has just been weighed. */
  private fits(node: number, file: number): boolean {
    const { budget } = this;
    return budget.growth[file] <= 0 || budget.fits(this.start + node, file, this.reserveFor(node, file));
  }

  /** A filler leads to no slow load. If fillers took all the registers, those loads would go one after another. */
  private reserveFor(node: number, file: number): number {
    return this.graph.height[node] < slow ? this.slowResults[file] : 0;
  }

  private countResults(node: number, sign: number): void {
    const { fileOf, widthOf } = this.fn;
    for (const def of this.instrs[this.start + node].defs)
      if (isValue(def)) this.slowResults[fileOf[def]] += sign * widthOf[def];
  }

  /** Issues a node, and then those after it that belong with it. */
  private issue(first: number, count: number): void {
    const { instrs, start, budget } = this;
    this.issueOne(first);
    for (let node = first + 1; node < count; node++) {
      const index = start + node;
      if (this.graph.blockers[node] > 0 || !this.model.belongTogether(instrs[index - 1], instrs[index])) return;
      if (budget.issued[index] || !this.fitsEveryFile(index)) return;
      this.issueOne(node);
    }
  }

  private fitsEveryFile(index: number): boolean {
    const { budget } = this;
    if (!budget.weigh(index)) return true;
    for (let file = 0; file < this.starved.length; file++)
      if (budget.growth[file] > 0 && !budget.fits(index, file, 0)) return false;
    return true;
  }

  private issueOne(node: number): void {
    const { edges, readyAt, blockers, firstEdge, timings, height, latency } = this.graph;
    const timing = timings[node];
    const time = (this.now = Math.max(this.now, readyAt[node]));
    if (this.usesUnordered[node] >= this.unorderedStart) this.unorderedHeight = -1;
    if (timing.isUnordered) {
      if (this.unorderedHeight < 0) this.unorderedStart = time;
      this.unorderedEnd = time + latency[node];
      this.unorderedHeight = Math.max(this.unorderedHeight, height[node]);
    }
    if (latency[node] >= slow) this.countResults(node, -1);
    if (timing.interval > 0) this.intervalEnd = time + ticks(timing.interval);
    this.emit(this.start + node, timing);
    for (let edge = firstEdge[node]; edge !== NO_EDGE; edge = edges[edge + Edge.next]) {
      const next = edges[edge + Edge.to];
      readyAt[next] = Math.max(readyAt[next], time + edges[edge + Edge.delay]);
      if (timing.isUnordered) this.usesUnordered[next] = time;
      if (--blockers[next] === 0) this.release(next);
    }
  }

  private emit(index: number, timing: Timing): void {
    const instr = this.instrs[index];
    const { defs, latency } = instr;
    const end = this.now + ticks(latency > 0 ? latency : timing.latency);
    for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) this.arrival[defs[i]] = end;
    this.now += ticks(timing.issue);
    this.clause = latency > 0 ? timing : undefined;
    this.budget.issue(index);
    this.out[this.emitted++] = instr;
  }
}
