/** Which operations of a block must come before which, and by how many instructions. */
import { conditions, type WritePort } from '../isa/tables.js';
import { loadsTmu, noValue, type Operation } from '../operation.js';

export class Node {
  readonly successors: { readonly node: Node; readonly distance: number }[] = [];
  /** How many predecessors are still to be issued. */
  waitingFor = 0;
  earliest = 0;
  /** The length of the longest path from here to the end of the block. */
  height = 0;

  constructor(
    readonly operation: Operation,
    /** In the order of selection. */
    readonly position: number,
  ) {}

  precede(node: Node, distance: number): void {
    if (node === this) return;
    this.successors.push({ node, distance });
    node.waitingFor++;
  }
}

/** A value, an accumulator, the flags, or a unit whose accesses keep their order. */
type Resource = number | string;

/** The resource that a write to a port changes, and how many instructions later it can be used. */
// prettier-ignore
const portEffects: Partial<Record<WritePort, readonly [Resource, number]>> = {
  r3: ['r3', 2], vr_setup: ['vpm', 3], vw_setup: ['vpm', 1], vpm: ['vpm', 1], tlb_z: ['tlb', 1], tlb_color: ['tlb', 1],
  sfu_recip: ['r4', 3], sfu_rsqrt: ['r4', 3], sfu_exp: ['r4', 3], sfu_log: ['r4', 3],
  tmu0_s: ['tmu', 1], tmu0_t: ['tmu', 1], tmu0_r: ['tmu', 1], tmu0_b: ['tmu', 1], tmu1_s: ['tmu', 1],
};

/**
 * For each TMU. A request queue has eight places, and sampling, on TMU 0, takes up to four. A read of memory, on TMU 1,
 * takes one, but more than four of those are not reliable.
 */
const lookupsInFlight = [2, 4];
/** The least time that a lookup takes. Loading its result earlier is legal, and stalls. */
export const lookupLatency = 9;

function changes(operation: Operation): (readonly [Resource, number])[] {
  const { sources, result, port, setsFlags } = operation;
  const changed: (readonly [Resource, number])[] = [];
  const effect = port && portEffects[port];
  if (effect) changed.push(effect);
  if (result !== noValue) changed.push([result, 1]);
  if (setsFlags) changed.push(['flags', 1]);
  if (loadsTmu(operation)) changed.push(['r4', 1]);
  if (sources.includes('vary')) changed.push(['r5', 1]);
  if (sources.includes('vpm')) changed.push(['vpm', 1]);
  return changed;
}

export function dependencyGraph(operations: readonly Operation[]): Node[] {
  const nodes = operations.map((operation, position) => new Node(operation, position));
  const writers = new Map<Resource, { node: Node; latency: number }>();
  const readers = new Map<Resource, Node[]>();
  const loads: Node[][] = [[], []];
  for (const node of nodes) {
    const { opcode, sources, condition, port } = node.operation;
    const follow = (resource: Resource) => {
      const writer = writers.get(resource);
      writer?.node.precede(node, writer.latency);
    };
    for (const source of condition === conditions.always ? sources : [...sources, 'flags']) {
      if (typeof source === 'object') continue;
      follow(source);
      readers.get(source)?.push(node);
    }
    if (port?.startsWith('tmu')) {
      const unit = Number(port.startsWith('tmu1'));
      loads[unit].at(-lookupsInFlight[unit])?.precede(node, 1);
    }
    if (loadsTmu(node.operation)) {
      follow('tmu');
      loads[Number(opcode === 'ldtmu1')].push(node);
    }
    for (const [resource, latency] of changes(node.operation)) {
      follow(resource);
      for (const reader of readers.get(resource) ?? []) reader.precede(node, 0);
      readers.set(resource, []);
      writers.set(resource, { node, latency });
    }
    // A variable may be read before this block first writes it.
    for (const source of sources) if (typeof source === 'number' && !readers.has(source)) readers.set(source, [node]);
  }
  for (const node of nodes.toReversed()) {
    const wait = node.operation.port?.endsWith('_s') ? lookupLatency : 0;
    for (const { node: next, distance } of node.successors) {
      node.height = Math.max(node.height, next.height + distance + wait);
    }
  }
  return nodes;
}
