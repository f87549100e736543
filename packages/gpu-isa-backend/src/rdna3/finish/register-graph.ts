/** The dependencies among physical instructions that stand near each other, and how urgent each instruction is. */
import type { Arena } from '../../machine/arena.js';
import type { Chip } from '../chip.js';
import { has, op, Property, resultWidth, type Instruction, type Opcode } from '../isa/index.js';
import { canPair } from './pairs.js';
import { RegisterList } from './register-list.js';

/** Accesses of memory all write this register, which does not exist, and so keep their order. */
const ORDER = 512;
export const registerCodes = 513;
/** How far back a mask of dependencies reaches. */
const reach = 30;
const inReach = 2 ** reach - 1;
const farBack = (mask: number, distance: number): number => (distance < reach ? (mask << distance) & inReach : 0);

/** Most are vector instructions, and a lookup by a name that varies is slow. */
function latencyOf(opcode: Opcode, { latencies, transcendentals }: Chip): number {
  if (opcode.unit !== 'valu') return latencies[opcode.unit];
  return has(opcode, Property.transcendental) ? transcendentals.latency : latencies.valu;
}

export class Node {
  /** Bit `d` is set if it must follow the node that stands `d` before it. */
  follows = 0;
  /** Likewise for those whose results it reads or overwrites. It cannot be in a pair with them. */
  needs = 0;
  /** The cycles from its issue to the end of the longest path from there. */
  height = 0;
  /** When its operands are there, or -1 if that is not known yet. */
  readyAt = -1;
  /** Bit `d` is set if it has been found not to fit the node that stands `d` after it. */
  misfits = 0;
  otherForm: Instruction | undefined = undefined;
  readonly canPair: boolean;

  /** @param reads Where the registers that it reads start in the graph's list. Those that it writes follow. */
  constructor(
    readonly instruction: Instruction,
    readonly latency: number,
    readonly isAccess: boolean,
    readonly reads: number,
    readonly writes: number,
    readonly end: number,
  ) {
    this.canPair = !isAccess && canPair(instruction);
  }
}

export class RegisterGraph {
  readonly registers = new RegisterList();
  /** The greatest height in the last run. */
  longestPath = 0;
  /** Nodes are numbered on from one run to the next, with a gap, so that no table has to be cleared. */
  private position = 0;
  private readonly writtenAt: Int32Array;
  /** For each register, its last reader, and as a mask from there all that have read it since it was written. */
  private readonly readAt: Int32Array;
  private readonly readers: Int32Array;
  /** For each register, the height of its most urgent reader. It is all zeros between runs. */
  private readonly urgency: Int32Array;

  constructor(
    private readonly chip: Chip,
    arena: Arena,
  ) {
    this.writtenAt = arena.table(registerCodes);
    this.readAt = arena.table(registerCodes);
    this.readers = arena.table(registerCodes);
    this.urgency = arena.table(registerCodes);
  }

  build(block: readonly Instruction[], start: number, end: number): Node[] {
    this.registers.length = 0;
    this.position += reach;
    const nodes = new Array<Node>(end - start);
    for (let i = start; i < end; i++) this.link((nodes[i - start] = this.nodeOf(block[i])));
    this.measure(nodes, block.at(end)?.op === op.s_waitcnt_vscnt);
    return nodes;
  }

  private nodeOf(instruction: Instruction): Node {
    const { registers, chip } = this;
    const { op: opcode } = instruction;
    const reads = registers.length;
    registers.addRead(instruction);
    const writes = registers.length;
    registers.addWritten(instruction);
    const isAccess = opcode.unit !== 'valu' && opcode.unit !== 'salu';
    if (isAccess) registers.codes[registers.length++] = ORDER;
    return new Node(instruction, latencyOf(opcode, chip), isAccess, reads, writes, registers.length);
  }

  private link(node: Node): void {
    const { writtenAt, readAt, readers } = this;
    const { codes } = this.registers;
    const position = ++this.position;
    let needs = 0;
    let follows = 0;
    for (let i = node.reads; i < node.end; i++) {
      const code = codes[i];
      needs |= farBack(1, position - writtenAt[code]);
      const earlier = farBack(readers[code], position - readAt[code]);
      if (i < node.writes) {
        readers[code] = earlier | 1;
        readAt[code] = position;
      } else {
        follows |= earlier;
        readers[code] = 0;
        writtenAt[code] = position;
      }
    }
    node.needs = needs & ~1;
    node.follows = (needs | follows) & ~1;
  }

  private measure(nodes: readonly Node[], areStoresAwaited: boolean): void {
    const { urgency } = this;
    const { codes, length } = this.registers;
    this.longestPath = 0;
    for (let n = nodes.length - 1; n >= 0; n--) {
      const node = nodes[n];
      const { reads, writes } = node;
      const end = node.isAccess ? node.end - 1 : node.end;
      let height = 0;
      for (let i = writes; i < end; i++) {
        height = Math.max(height, urgency[codes[i]]);
        urgency[codes[i]] = 0;
      }
      const isAwaited = !node.isAccess || resultWidth(node.instruction) > 0 || areStoresAwaited;
      if (isAwaited) height += node.latency;
      if (node.isAccess) height = urgency[ORDER] = Math.max(height, urgency[ORDER] + 1);
      node.height = height;
      if (height > this.longestPath) this.longestPath = height;
      for (let i = reads; i < writes; i++) urgency[codes[i]] = Math.max(urgency[codes[i]], height);
    }
    for (let i = 0; i < length; i++) urgency[codes[i]] = 0;
  }
}
