/** Which operations of a block must come before which, and by how many instructions. */
import { conditions } from '../isa/tables.js';
import { loadsR4, noValue, portWritten, rowOf, type Operation } from '../operation.js';

export class Node {
  readonly successors: { readonly node: Node; readonly distance: number }[] = [];
  /** How many predecessors are still to be issued. */
  waitingFor = 0;
  /** The first instruction of the block in which it may be issued. */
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

/** A rotation cannot read an accumulator that the instruction just before it wrote. */
const rotationLatency = 2;

/**
 * How many lookups each TMU may have under way. Its request queue has eight places. Sampling, on TMU 0, takes up to
 * four of them. A read of memory, on TMU 1, takes one, but more than four of those at once are not reliable.
 */
const lookupsInFlight = [2, 4];
/** With threads, selection has fitted each block's requests to the queues. They need only wait for its loads. */
const afterAllLoads = [1, 1];
/** The least time that a lookup takes. Loading its result earlier is legal, and stalls. */
export const lookupLatency = 9;

/** What an operation changes, each with how many instructions later it can be used. */
function changes(operation: Operation): (readonly [Resource, number])[] {
  const { sources, result, port, setsFlags } = operation;
  const changed: (readonly [Resource, number])[] = [];
  const { unit, latency = 1 } = portWritten(operation);
  if (unit) changed.push([unit === 'sfu' ? 'r4' : unit, latency]);
  if (port === 'r3') changed.push(['r3', rotationLatency]);
  if (result !== noValue) changed.push([result, 1]);
  if (setsFlags) changed.push(['flags', 1]);
  if (loadsR4(operation)) changed.push(['r4', 1]);
  if (operation.opcode === 'loadc') changed.push(['tlb', 1]);
  if (sources.includes('vary')) changed.push(['r5', 1]);
  if (sources.includes('vpm')) changed.push(['vpm', 1]);
  return changed;
}

export function dependencyGraph(operations: readonly Operation[], isThreaded: boolean): Node[] {
  const inFlight = isThreaded ? afterAllLoads : lookupsInFlight;
  const nodes = operations.map((operation, position) => new Node(operation, position));
  const writers = new Map<Resource, { node: Node; latency: number }>();
  const readers = new Map<Resource, Node[]>();
  const loads: Node[][] = [[], []];
  for (const node of nodes) {
    const { sources, condition } = node.operation;
    const follow = (resource: Resource) => {
      const writer = writers.get(resource);
      writer?.node.precede(node, writer.latency);
    };
    for (const source of condition === conditions.always ? sources : [...sources, 'flags']) {
      if (typeof source === 'object') continue;
      follow(source);
      readers.get(source)?.push(node);
    }
    // A request waits until an earlier load has made room for it.
    const asked = portWritten(node.operation).tmu;
    if (asked !== undefined) loads[asked].at(-inFlight[asked])?.precede(node, 1);
    const loaded = rowOf(node.operation).loadsTmu;
    if (loaded !== undefined) {
      follow('tmu');
      loads[loaded].push(node);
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
    const wait = portWritten(node.operation).coordinate === 's' ? lookupLatency : 0;
    for (const { node: next, distance } of node.successors) {
      node.height = Math.max(node.height, next.height + distance + wait);
    }
  }
  return nodes;
}
