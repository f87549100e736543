/** The dependencies among physical instructions that stand near each other, and how urgent each instruction is. */
import type { Arena } from '../../machine/arena.js';
import type { Chip } from '../chip.js';
import { has, op, Property, resultWidth, type Instruction, type Opcode } from '../isa/index.js';
import { canPair, Half } from './pairs.js';
import { RegisterList } from './register-list.js';

const registerCodes = 512;
/** A time after all others. */
export const NEVER = 0x3fffffff;
/** How far back a mask of dependencies reaches. */
const reach = 30;
const inReach = 2 ** reach - 1;
const farBack = (mask: number, distance: number): number => (distance < reach ? (mask << distance) & inReach : 0);

/** Most are vector instructions, and a lookup by a name that varies is slow. */
function latencyOf(opcode: Opcode, { latencies, transcendentals }: Chip): number {
  if (opcode.unit !== 'valu') return latencies[opcode.unit];
  return has(opcode, Property.transcendental) ? transcendentals.latency : latencies.valu;
}

/** A list of the nodes whose results one reads. */
interface Inputs {
  readonly producer: Node;
  readonly next: Inputs | undefined;
}

export class Node {
  /** Bit `d` is set if it must follow the node that stands `d` before it. */
  follows = 0;
  /** Likewise for those whose results it reads or overwrites. It cannot be in a pair with them. */
  needs = 0;
  inputs: Inputs | undefined = undefined;
  /** The cycles from its issue to the end of the longest path from there. */
  height = 0;
  /** When its operands are there, or -1 if that is not known yet. */
  readyAt = -1;
  /** When its results are there, once it has issued. */
  doneAt = NEVER;
  /** Present if it can be half of a pair. */
  readonly half: Half | undefined;

  /** @param isAccess Accesses of memory keep their order. */
  constructor(
    readonly instruction: Instruction,
    readonly position: number,
    readonly latency: number,
    readonly isAccess: boolean,
  ) {
    this.half = canPair(instruction) ? new Half(instruction) : undefined;
  }
}

export class RegisterGraph {
  /** The greatest height in the last run. */
  longestPath = 0;
  private readonly registers = new RegisterList();
  /** Nodes are numbered on from one run to the next, with a gap, so that no table has to be cleared. */
  private position = 0;
  private lastAccess = 0;
  private readonly writer = new Array<Node | undefined>(registerCodes);
  /** For each register, its last reader, and as a mask from there all that have read it since it was written. */
  private readonly readAt: Int32Array;
  private readonly readers: Int32Array;

  constructor(
    private readonly chip: Chip,
    arena: Arena,
  ) {
    this.readAt = arena.table(registerCodes);
    this.readers = arena.table(registerCodes);
  }

  /** @param now The time at which the run starts. Results that are there by then are left out of `inputs`. */
  build(block: readonly Instruction[], start: number, end: number, now: number): Node[] {
    this.position += reach;
    const nodes = new Array<Node>(end - start);
    for (let i = start; i < end; i++) nodes[i - start] = this.add(block[i], now);
    this.measure(nodes, end < block.length && block[end].op === op.s_waitcnt_vscnt);
    return nodes;
  }

  private add(instruction: Instruction, now: number): Node {
    const { registers, writer, readAt, readers } = this;
    const { codes } = registers;
    const { op: opcode } = instruction;
    const position = ++this.position;
    const isAccess = opcode.unit !== 'valu' && opcode.unit !== 'salu';
    const node = new Node(instruction, position, latencyOf(opcode, this.chip), isAccess);
    let needs = 0;
    let follows = 0;
    let inputs: Inputs | undefined;
    for (let i = registers.readBy(instruction).length - 1; i >= 0; i--) {
      const code = codes[i];
      readers[code] = farBack(readers[code], position - readAt[code]) | 1;
      readAt[code] = position;
      const producer = writer[code];
      if (producer === undefined || producer.doneAt <= now || producer === inputs?.producer) continue;
      inputs = { producer, next: inputs };
      needs |= farBack(1, position - producer.position);
    }
    for (let i = registers.writtenBy(instruction).length - 1; i >= 0; i--) {
      const code = codes[i];
      const earlier = writer[code];
      if (earlier !== undefined) needs |= farBack(1, position - earlier.position);
      follows |= farBack(readers[code], position - readAt[code]);
      readers[code] = 0;
      writer[code] = node;
    }
    if (isAccess) {
      needs |= farBack(1, position - this.lastAccess);
      this.lastAccess = position;
    }
    node.inputs = inputs;
    node.needs = needs & ~1;
    node.follows = (needs | follows) & ~1;
    return node;
  }

  /** Until the walk reaches a node, its `height` is that of its most urgent reader. */
  private measure(nodes: readonly Node[], areStoresAwaited: boolean): void {
    let longest = 0;
    let nextAccess = 0;
    for (let n = nodes.length - 1; n >= 0; n--) {
      const node = nodes[n];
      let { height } = node;
      if (!node.isAccess || areStoresAwaited || resultWidth(node.instruction) > 0) height += node.latency;
      if (node.isAccess) height = nextAccess = Math.max(height, nextAccess + 1);
      node.height = height;
      if (height > longest) longest = height;
      for (let input = node.inputs; input !== undefined; input = input.next)
        if (input.producer.height < height) input.producer.height = height;
    }
    this.longestPath = longest;
  }
}
