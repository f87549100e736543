/** The graph of what must come before what, in a run of instructions. */
import { Effect, isValue, type MachineFunction, type MachineInstr } from '../ir.js';
import { memoryCount, ticks, type Timing, type TimingModel } from './timing.js';

/** A list of the nodes that must wait for one, each for `delay` ticks after its issue. */
interface Edges<Instr> {
  readonly to: Node<Instr>;
  delay: number;
  readonly next: Edges<Instr> | undefined;
}

export class Node<Instr> {
  edges: Edges<Instr> | undefined = undefined;
  /** The ticks from its issue to the end of the longest path that starts there. */
  height = 0;
  /** How many edges lead to it. The scheduler counts this down. */
  blockers = 0;
  /** When the results of earlier runs that it uses are there. The scheduler raises this. */
  readyAt = 0;
  /** For the scheduler: when the last unordered load that it uses issued. */
  usesUnordered = 0;

  /**
   * @param number Its place in the run.
   * @param latency The ticks until its results are there.
   */
  constructor(
    readonly instr: Instr,
    readonly number: number,
    readonly timing: Timing,
    readonly latency: number,
  ) {}
}

export const latencyOf = ({ latency }: MachineInstr<unknown>, timing: Timing): number =>
  ticks(latency > 0 ? latency : timing.latency);

function link<Instr>(from: Node<Instr>, to: Node<Instr>, delay: number): void {
  const { edges } = from;
  if (edges !== undefined && edges.to === to) edges.delay = Math.max(edges.delay, delay);
  else {
    from.edges = { to, delay, next: edges };
    to.blockers++;
  }
}

/** The last write to one memory, and the reads since then. */
interface Accesses<Instr> {
  readonly write: Node<Instr> | undefined;
  readonly reads: Node<Instr>[];
}

export class Dependencies<D, Instr extends MachineInstr<D>> {
  private nodes: Node<Instr>[] = [];
  /** For each value, the number of its definition among the nodes of all runs so far, or -1. */
  private readonly definedAt: Int32Array;
  private earlierNodes = 0;
  /** For each value that goes round a loop, the phi that it becomes; else -1. It is absent if there is no such value. */
  private readonly becomes: Int32Array | undefined = undefined;
  /** For each such phi, the nodes that use it, numbered as in `definedAt`. */
  private readonly phiUsers: (number[] | undefined)[] = [];
  /** The last node that changes lanes, or -1. */
  private laneChange = -1;
  private readonly accesses = new Array<Accesses<Instr> | undefined>(memoryCount);

  /** @param arrival For each value of an earlier run, when it is there. */
  constructor(
    fn: MachineFunction<D, Instr>,
    private readonly model: TimingModel<Instr>,
    private readonly arrival: Int32Array,
  ) {
    this.definedAt = fn.arena.table(fn.valueCount, -1);
    for (const { index, phis, predecessors } of fn.blocks) {
      for (let i = 0; i < phis.length; i++) {
        const { defs, uses } = phis[i];
        const last = uses.length - 1;
        if (predecessors[fn.cfgOf(defs[0])][last].index < index || !isValue(uses[last])) continue;
        if (!this.becomes) {
          this.becomes = fn.arena.table(fn.valueCount, -1);
          this.phiUsers = new Array<number[] | undefined>(fn.valueCount);
        }
        this.becomes[uses[last]] = defs[0];
        this.phiUsers[defs[0]] = [];
      }
    }
  }

  build(instrs: readonly Instr[], start: number, count: number): Node<Instr>[] {
    const nodes = (this.nodes = new Array<Node<Instr>>(count));
    this.laneChange = -1;
    for (let memory = 0; memory < memoryCount; memory++) this.accesses[memory] = undefined;
    for (let number = 0; number < count; number++) this.add(instrs[start + number], number);
    this.earlierNodes += count;

    for (let number = count - 1; number >= 0; number--) {
      const node = nodes[number];
      let { height } = node;
      for (let edge = node.edges; edge !== undefined; edge = edge.next)
        height = Math.max(height, edge.delay + edge.to.height);
      node.height = height;
    }
    return nodes;
  }

  private add(instr: Instr, number: number): void {
    const { nodes, definedAt, earlierNodes } = this;
    const { defs, uses, effects } = instr;
    const timing = this.model.timingOf(instr);
    const node = (nodes[number] = new Node(instr, number, timing, latencyOf(instr, timing)));
    if (defs.length > 0) node.height = node.latency;
    let lastProducer = -1;
    for (let i = 0; i < uses.length; i++) {
      const use = uses[i];
      if (!isValue(use)) continue;
      const producer = definedAt[use] - earlierNodes;
      if (producer >= 0) link(nodes[producer], node, nodes[producer].latency);
      else node.readyAt = Math.max(node.readyAt, this.arrival[use]);
      if (producer > lastProducer) lastProducer = producer;
    }
    if (timing.changesLanes || this.laneChange >= 0) this.orderWithLanes(node, lastProducer);
    if (this.becomes !== undefined) this.orderUpdate(node, this.becomes);
    for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) definedAt[defs[i]] = earlierNodes + number;
    if (instr.latency > 0 || effects & (Effect.reads | Effect.writes)) this.orderAccess(node, effects);
  }

  /** A loop variable's next value waits for the uses of the last, so that it can take the same register. */
  private orderUpdate(node: Node<Instr>, becomes: Int32Array): void {
    const { earlierNodes, phiUsers } = this;
    const { defs, uses } = node.instr;
    const phi = defs.length > 0 && isValue(defs[0]) ? becomes[defs[0]] : -1;
    const users = phi < 0 ? undefined : phiUsers[phi];
    if (users) for (const user of users) if (user >= earlierNodes) link(this.nodes[user - earlierNodes], node, 1);
    for (let i = 0; i < uses.length; i++) if (isValue(uses[i])) phiUsers[uses[i]]?.push(earlierNodes + node.number);
  }

  private orderWithLanes(node: Node<Instr>, lastProducer: number): void {
    if (node.timing.ignoresLanes) return;
    const { laneChange, nodes } = this;
    const followsAnyway = lastProducer > laneChange && !nodes[lastProducer].timing.ignoresLanes;
    if (laneChange >= 0 && !followsAnyway) link(nodes[laneChange], node, 1);
    if (!node.timing.changesLanes) return;
    for (let earlier = laneChange + 1; earlier < node.number; earlier++)
      if (!nodes[earlier].timing.ignoresLanes) link(nodes[earlier], node, 1);
    this.laneChange = node.number;
  }

  /** A load of what nothing writes may rise above a store. It does not sink below one, which would gain nothing. */
  private orderAccess(node: Node<Instr>, effects: number): void {
    const { memories, awaits } = node.timing;
    for (let memory = 0; memory < memoryCount && memories >> memory !== 0; memory++) {
      if (((memories >> memory) & 1) === 0) continue;
      const { write, reads } = (this.accesses[memory] ??= { write: undefined, reads: [] });
      const waits = ((awaits >> memory) & 1) !== 0;
      if (write !== undefined && effects & (Effect.reads | Effect.writes)) link(write, node, waits ? write.latency : 1);
      if (effects & Effect.writes) {
        for (let i = 0; i < reads.length; i++) link(reads[i], node, waits ? reads[i].latency : 1);
        this.accesses[memory] = { write: node, reads: [] };
      } else reads.push(node);
    }
  }
}
