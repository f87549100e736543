/**
 * A list scheduler that hides latency. It keeps a clock, and of the instructions whose operands are there it issues the
 * one that starts the longest path, as far as the registers allow. Loads of one kind that are ready together issue side
 * by side, where they can form a clause.
 */
import { Effect, isValue, type MachineBlock, type MachineFunction, type MachineInstr } from '../ir.js';
import type { Liveness } from '../liveness.js';
import { Dependencies, latencyOf, type Node } from './dependencies.js';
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

  /** The block's instructions in their given order, and its own list, which receives the new one. */
  private instrs: readonly Instr[] = [];
  private out: Instr[] = [];
  private nodes: readonly Node<Instr>[] = [];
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
    this.graph = new Dependencies(fn, model, this.arrival);
    this.budget = new RegisterBudget(fn, liveness, goal, longestBlock);
    this.waiting = new Queue(fn.arena.table(nodes));
    this.loads = new Queue(fn.arena.table(nodes));
    this.others = new Queue(fn.arena.table(nodes));
    for (let file = 0; file < goal.length; file++) this.starved.push(new Queue(fn.arena.table(nodes)));
    this.slowResults = fn.arena.table(goal.length);
  }

  schedule(block: MachineBlock<D, Instr>): void {
    if (block.instrs.length < 2) return;
    const instrs = (this.instrs = block.instrs.slice());
    this.out = block.instrs;
    this.emitted = 0;
    this.budget.enter(block, instrs);
    while (this.emitted < instrs.length) {
      const count = this.runLength(this.emitted);
      if (count > 1) this.scheduleRun(count);
      else this.issueInPlace(instrs[this.emitted]);
    }
    this.budget.leave(block);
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
    const { uses } = instr;
    for (let i = 0; i < uses.length; i++) if (isValue(uses[i])) this.now = Math.max(this.now, this.arrival[uses[i]]);
    const timing = this.model.timingOf(instr);
    this.emit(instr, this.emitted, timing, latencyOf(instr, timing));
  }

  private scheduleRun(count: number): void {
    const { budget, waiting, starved } = this;
    const start = (this.start = this.emitted);
    const startTime = (this.startTime = this.now);
    const nodes = (this.nodes = this.graph.build(this.instrs, start, count));
    this.clause = undefined;
    for (let i = 0; i < count; i++) {
      const node = nodes[i];
      if (node.latency >= slow) this.countResults(node, 1);
      if (node.blockers === 0) this.release(node);
    }
    while (this.emitted < start + count) {
      while (waiting.size > 0 && waiting.firstRank <= this.now - startTime) this.makeReady(nodes[waiting.take()]);
      if (budget.isTight) this.grantRegisters();
      const node = this.takeBest();
      if (node !== undefined) {
        if (!budget.issued[start + node.number] && this.isOnTime(node) && this.hasRegisters(node)) this.issue(node);
      } else if (waiting.size > 0) this.now = startTime + waiting.firstRank;
      else this.issue(nodes[budget.cursor - start]);
    }
    // An instruction that went with its neighbour is still in a queue.
    waiting.size = this.loads.size = this.others.size = 0;
    for (let file = 0; file < starved.length; file++) starved[file].size = 0;
  }

  private release(node: Node<Instr>): void {
    if (node.timing.isLate) return;
    if (node.readyAt <= this.now) this.makeReady(node);
    else this.waiting.add(node.number, node.readyAt - this.startTime);
  }

  private makeReady({ instr, number, height, latency }: Node<Instr>): void {
    if (instr.latency === 0) this.others.add(number, maxRank - height);
    else this.loads.add(number, maxRank - height + (latency >> patienceShift));
  }

  private takeBest(): Node<Instr> | undefined {
    const { loads, others, nodes } = this;
    const takesLoad =
      loads.size > 0 &&
      (others.size === 0 || loads.firstRank <= others.firstRank || nodes[loads.first].timing === this.clause);
    const queue = takesLoad ? loads : others;
    return queue.size === 0 ? undefined : nodes[queue.take()];
  }

  /** If the node would stall for more than its operands, this makes it wait. */
  private isOnTime(node: Node<Instr>): boolean {
    const { now } = this;
    const { timing } = node;
    let time = timing.interval > 0 ? this.intervalEnd : 0;
    if (this.unorderedHeight >= 0 && this.unorderedEnd > now) {
      const { unorderedStart } = this;
      const holdsUp =
        timing.isUnordered &&
        timing !== this.clause &&
        now > unorderedStart + joiningTime &&
        node.height < this.unorderedHeight;
      if (holdsUp || node.usesUnordered >= unorderedStart) time = Math.max(time, this.unorderedEnd);
    }
    if (time <= now || now - this.startTime >= maxRank) return true;
    this.waiting.add(node.number, time - this.startTime);
    return false;
  }

  /** If not, this makes it wait for them. */
  private hasRegisters(node: Node<Instr>): boolean {
    const { budget, starved } = this;
    if (!budget.weigh(this.start + node.number)) return true;
    for (let file = 0; file < starved.length; file++) {
      if (budget.growth[file] <= 0) continue;
      const queue = starved[file];
      const rank = this.reserveFor(node, file) > 0 ? maxRank : this.claimRank(node);
      if (queue.wouldBeFirst(node.number, rank) && this.fits(node, file)) continue;
      queue.add(node.number, rank);
      return false;
    }
    return true;
  }

  /**
   * Registers go by the given order, but a node moves up a place for each cycle of its height. Otherwise the late loads
   * of one long sum would take them all, and the next sum could not start beside it.
   */
  private claimRank({ number, height }: Node<Instr>): number {
    return (maxRank >> 1) + number - Math.floor(height / ticks(1));
  }

  private grantRegisters(): void {
    const { budget, starved, nodes, start } = this;
    for (let file = 0; file < starved.length; file++) {
      const queue = starved[file];
      while (queue.size > 0 && budget.issued[start + queue.first]) queue.take();
      if (queue.size === 0) continue;
      const node = nodes[queue.first];
      if (!budget.weigh(start + node.number) || this.fits(node, file)) this.makeReady(nodes[queue.take()]);
    }
  }

  /** For the node that has just been weighed. */
  private fits(node: Node<Instr>, file: number): boolean {
    const { budget } = this;
    return budget.growth[file] <= 0 || budget.fits(this.start + node.number, file, this.reserveFor(node, file));
  }

  /** A filler leads to no slow load. If fillers took all the registers, those loads would go one after another. */
  private reserveFor({ height }: Node<Instr>, file: number): number {
    return height < slow ? this.slowResults[file] : 0;
  }

  private countResults({ instr: { defs } }: Node<Instr>, sign: number): void {
    const { fileOf, widthOf } = this.fn;
    for (let i = 0; i < defs.length; i++)
      if (isValue(defs[i])) this.slowResults[fileOf[defs[i]]] += sign * widthOf[defs[i]];
  }

  /** Issues a node, and then those after it that belong with it. */
  private issue(first: Node<Instr>): void {
    const { nodes } = this;
    let { number } = first;
    do this.issueOne(nodes[number]);
    while (++number < nodes.length && this.followsAtOnce(nodes[number - 1], nodes[number]));
  }

  private followsAtOnce(previous: Node<Instr>, { instr, number, blockers }: Node<Instr>): boolean {
    const { budget } = this;
    const index = this.start + number;
    if (blockers > 0 || budget.issued[index] || !this.model.belongTogether(previous.instr, instr)) return false;
    if (!budget.weigh(index)) return true;
    for (let file = 0; file < this.starved.length; file++)
      if (budget.growth[file] > 0 && !budget.fits(index, file, 0)) return false;
    return true;
  }

  private issueOne(node: Node<Instr>): void {
    const { timing, latency } = node;
    const { isUnordered } = timing;
    const time = (this.now = Math.max(this.now, node.readyAt));
    if (node.usesUnordered >= this.unorderedStart) this.unorderedHeight = -1;
    if (isUnordered) {
      if (this.unorderedHeight < 0) this.unorderedStart = time;
      this.unorderedEnd = time + latency;
      this.unorderedHeight = Math.max(this.unorderedHeight, node.height);
    }
    if (latency >= slow) this.countResults(node, -1);
    if (timing.interval > 0) this.intervalEnd = time + ticks(timing.interval);
    this.emit(node.instr, this.start + node.number, timing, latency);
    for (let edge = node.edges; edge !== undefined; edge = edge.next) {
      const { to } = edge;
      to.readyAt = Math.max(to.readyAt, time + edge.delay);
      if (isUnordered) to.usesUnordered = time;
      if (--to.blockers === 0) this.release(to);
    }
  }

  private emit(instr: Instr, index: number, timing: Timing, latency: number): void {
    const { defs } = instr;
    const { now, arrival } = this;
    for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) arrival[defs[i]] = now + latency;
    this.now = now + ticks(timing.issue);
    this.clause = instr.latency > 0 ? timing : undefined;
    this.budget.issue(index);
    this.out[this.emitted++] = instr;
  }
}
