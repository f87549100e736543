/** The graph of what must come before what, in a run of instructions. Node `n` is its `n`th. */
import { Effect, isValue, type MachineFunction, type MachineInstr } from '../ir.js';
import { memoryCount, ticks, type Timing, type TimingModel } from './timing.js';

export const NO_EDGE = -1;
/** An edge is a record of three numbers in `edges`. */
export const Edge = { to: 0, delay: 1, next: 2, size: 3 } as const;

export class Dependencies<D, Instr extends MachineInstr<D>> {
  readonly timings: Timing[] = [];
  /** For each node, the ticks until its results are there. */
  readonly latency: Int32Array;
  /** The ticks from its issue to the end of the longest path that starts there. */
  readonly height: Int32Array;
  /** How many edges lead to it. The scheduler counts this down. */
  readonly blockers: Int32Array;
  /** When the results of earlier runs that it uses are there. The scheduler raises this. */
  readonly readyAt: Int32Array;
  /** Where the list of the edges from it starts. */
  readonly firstEdge: Int32Array;
  edges: Int32Array;
  private edgesEnd = 0;

  /** For each value, the number of its definition among the nodes of all runs so far, or -1. */
  private readonly definedAt: Int32Array;
  private earlierNodes = 0;
  /** For each value that goes round a loop, the phi that it becomes; and the nodes that use each such phi. */
  private readonly becomes = new Map<number, number>();
  private readonly phiUsers = new Map<number, number[]>();
  /** The last node that changes lanes, or -1. */
  private laneChange = -1;
  /** For each memory, its last write, and the last read since then. Each read is linked to the one before. */
  private readonly lastWrite: Int32Array;
  private readonly lastRead: Int32Array;
  private readonly readBefore: Int32Array;

  /** @param arrival For each value of an earlier run, when it is there. */
  constructor(
    private readonly fn: MachineFunction<D, Instr>,
    private readonly model: TimingModel<Instr>,
    private readonly arrival: Int32Array,
    mostNodes: number,
  ) {
    const { arena } = fn;
    this.latency = arena.table(mostNodes);
    this.height = arena.table(mostNodes);
    this.blockers = arena.table(mostNodes);
    this.readyAt = arena.table(mostNodes);
    this.firstEdge = arena.table(mostNodes);
    this.edges = arena.table(3 * Edge.size * mostNodes);
    this.definedAt = arena.table(fn.valueCount, -1);
    this.lastWrite = arena.table(memoryCount);
    this.lastRead = arena.table(memoryCount);
    this.readBefore = arena.table(memoryCount * mostNodes);
    for (const { index, phis, predecessors } of fn.blocks) {
      for (const { defs, uses } of phis) {
        const last = uses.length - 1;
        if (predecessors[fn.cfgOf(defs[0])][last].index < index || !isValue(uses[last])) continue;
        this.becomes.set(uses[last], defs[0]);
        this.phiUsers.set(defs[0], []);
      }
    }
  }

  build(instrs: readonly Instr[], start: number, count: number): void {
    this.edgesEnd = 0;
    this.laneChange = -1;
    for (let memory = 0; memory < memoryCount; memory++) this.lastWrite[memory] = this.lastRead[memory] = -1;
    for (let node = 0; node < count; node++) this.add(instrs[start + node], node);
    this.earlierNodes += count;

    const { edges, firstEdge, height } = this;
    for (let node = count - 1; node >= 0; node--) {
      let most = height[node];
      for (let edge = firstEdge[node]; edge !== NO_EDGE; edge = edges[edge + Edge.next])
        most = Math.max(most, edges[edge + Edge.delay] + height[edges[edge + Edge.to]]);
      height[node] = most;
    }
  }

  private add(instr: Instr, node: number): void {
    const { definedAt, earlierNodes, latency, arrival } = this;
    const { defs, uses } = instr;
    const timing = (this.timings[node] = this.model.timingOf(instr));
    latency[node] = ticks(instr.latency > 0 ? instr.latency : timing.latency);
    this.height[node] = defs.length > 0 ? latency[node] : 0;
    this.firstEdge[node] = NO_EDGE;
    this.blockers[node] = 0;
    let readyAt = 0;
    let lastProducer = -1;
    for (let i = 0; i < uses.length; i++) {
      if (!isValue(uses[i])) continue;
      const producer = definedAt[uses[i]] - earlierNodes;
      if (producer >= 0) this.link(producer, node, latency[producer]);
      else readyAt = Math.max(readyAt, arrival[uses[i]]);
      lastProducer = Math.max(lastProducer, producer);
    }
    if (!timing.ignoresLanes) this.orderWithLanes(node, timing, lastProducer);
    this.readyAt[node] = readyAt;
    if (this.becomes.size > 0) this.orderUpdate(instr, node);
    for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) definedAt[defs[i]] = earlierNodes + node;
    if (instr.latency > 0 || instr.effects & (Effect.reads | Effect.writes))
      this.orderAccess(node, instr.effects, timing);
  }

  /** A loop variable's next value waits for the uses of the last, so that it can take the same register. */
  private orderUpdate({ defs, uses }: Instr, node: number): void {
    const { earlierNodes } = this;
    const phi = defs.length > 0 ? this.becomes.get(defs[0]) : undefined;
    const users = phi === undefined ? undefined : this.phiUsers.get(phi);
    if (users) for (const user of users) if (user >= earlierNodes) this.link(user - earlierNodes, node, 1);
    for (const use of uses) this.phiUsers.get(use)?.push(earlierNodes + node);
  }

  private orderWithLanes(node: number, { changesLanes }: Timing, lastProducer: number): void {
    const { laneChange, timings } = this;
    const followsAnyway = lastProducer > laneChange && !timings[lastProducer].ignoresLanes;
    if (laneChange >= 0 && !followsAnyway) this.link(laneChange, node, 1);
    if (!changesLanes) return;
    for (let earlier = laneChange + 1; earlier < node; earlier++)
      if (!timings[earlier].ignoresLanes) this.link(earlier, node, 1);
    this.laneChange = node;
  }

  /** A load of what nothing writes may rise above a store. It does not sink below one, which would gain nothing. */
  private orderAccess(node: number, effects: number, { memories, awaits }: Timing): void {
    const { lastWrite, lastRead, readBefore, latency } = this;
    for (let memory = 0; memory < memoryCount; memory++) {
      if (((memories >> memory) & 1) === 0) continue;
      const write = lastWrite[memory];
      const waits = ((awaits >> memory) & 1) !== 0;
      if (write >= 0 && effects & (Effect.reads | Effect.writes)) this.link(write, node, waits ? latency[write] : 1);
      if (effects & Effect.writes) {
        for (let read = lastRead[memory]; read >= 0; read = readBefore[memoryCount * read + memory])
          this.link(read, node, waits ? latency[read] : 1);
        lastWrite[memory] = node;
        lastRead[memory] = -1;
      } else {
        readBefore[memoryCount * node + memory] = lastRead[memory];
        lastRead[memory] = node;
      }
    }
  }

  private link(from: number, to: number, delay: number): void {
    const last = this.firstEdge[from];
    if (last !== NO_EDGE && this.edges[last + Edge.to] === to) {
      this.edges[last + Edge.delay] = Math.max(this.edges[last + Edge.delay], delay);
      return;
    }
    if (this.edgesEnd === this.edges.length) {
      const larger = this.fn.arena.table(2 * this.edges.length);
      larger.set(this.edges);
      this.edges = larger;
    }
    const { edges, edgesEnd } = this;
    edges[edgesEnd + Edge.to] = to;
    edges[edgesEnd + Edge.delay] = delay;
    edges[edgesEnd + Edge.next] = last;
    this.firstEdge[from] = edgesEnd;
    this.edgesEnd += Edge.size;
    this.blockers[to]++;
  }
}
