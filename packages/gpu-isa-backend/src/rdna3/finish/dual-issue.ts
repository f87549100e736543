/**
 * Joins independent vector instructions into dual-issue pairs. It issues a block again, cycle by cycle, from a short
 * window. An instruction that has no partner yet lets others pass, or waits for one, for as long as that makes the
 * block hardly any longer. Run it before waits are inserted.
 */
import { Arena } from '../../machine/arena.js';
import { truncate } from '../../machine/lists.js';
import type { Chip } from '../chip.js';
import { has, op, Property, type Instruction } from '../isa/index.js';
import type { Code } from './code.js';
import { canPair, type Half } from './pairs.js';
import { NEVER, RegisterGraph, type Node } from './register-graph.js';

const windowSize = 16;
/** A longer block is taken a stretch at a time, to bound memory. */
const stretch = 2048;
/** How many cycles of stall a pair is worth. Other waves can issue in those, while a slot that is spent is gone. */
const tolerance = 8;

/** A scalar instruction that loads reads the clock. */
const staysInPlace = ({ op: opcode }: Instruction): boolean =>
  opcode.unit === 'control' || opcode === op.s_waitcnt_vscnt || (opcode.unit === 'salu' && has(opcode, Property.load));

const highestBit = (mask: number): number => 31 - Math.clz32(mask);

class Pairer {
  private readonly graph: RegisterGraph;
  private now = 0;
  /** When the run will end at the earliest. */
  private deadline = 0;

  private nodes: readonly Node[] = [];
  /** The window ends at this node. Bit `d` of `unissued` is for the node that stands `d` before it. */
  private newest = -1;
  private unissued = 0;
  /** Likewise, the nodes that can be half of a pair, and those that write an odd register. */
  private pairable = 0;
  private odd = 0;
  private block: Instruction[] = [];
  private length = 0;

  constructor(chip: Chip, arena: Arena) {
    this.graph = new RegisterGraph(chip, arena);
  }

  run(block: Instruction[]): void {
    this.block = block;
    this.length = 0;
    for (let start = 0, end = 0; start < block.length; start = end) {
      while (end < block.length && end - start < stretch && !staysInPlace(block[end])) end++;
      if (end > start) this.issueAll(this.graph.build(block, start, end, this.now));
      else block[this.length++] = block[end++];
    }
    truncate(block, this.length);
  }

  private issueAll(nodes: readonly Node[]): void {
    this.nodes = nodes;
    this.newest = -1;
    this.deadline = this.now + this.graph.longestPath;
    for (;;) {
      while (this.newest + 1 < nodes.length && this.unissued >> (windowSize - 1) === 0)
        this.admit(nodes[++this.newest]);
      if (this.unissued === 0) return;
      this.now = this.step();
    }
  }

  private admit({ half, instruction }: Node): void {
    const unissued = (this.unissued = (this.unissued << 1) | 1);
    this.pairable = ((this.pairable << 1) | (half === undefined ? 0 : 1)) & unissued;
    this.odd = ((this.odd << 1) | (instruction.dst & 1)) & unissued;
  }

  /** Issues one instruction or pair, or else waits. Returns the time after that. */
  private step(): number {
    const { nodes, newest, unissued, now } = this;
    /** The first node that is ready and has no partner yet, and the first that has none in sight. */
    let lonely = -1;
    let hopeless = -1;
    /** When the next node becomes ready, when the next pair does, and how long all the lonely ones can wait. */
    let nextReady = NEVER;
    let nextPair = NEVER;
    let patience = NEVER - 1;
    for (let left = unissued, bit: number; left !== 0; left ^= 1 << bit) {
      bit = highestBit(left);
      const node = nodes[newest - bit];
      // An access that passed a stall might break a clause, or lengthen the wait for another.
      if (((node.follows << bit) & unissued) !== 0 || (node.isAccess && nextReady !== NEVER)) continue;
      if (readyAt(node) > now) {
        nextReady = Math.min(nextReady, node.readyAt);
        continue;
      }
      const { half } = node;
      if (half === undefined) return this.issueAlone(bit);
      const candidates = this.candidatesFor(bit);
      const partner = candidates === 0 ? -1 : this.bestPartner(bit, half, candidates);
      const pairAt = partner < 0 ? NEVER : nodes[newest - partner].readyAt;
      if (pairAt <= now) return this.issuePair(bit, partner);
      const latest = this.deadline - node.height + tolerance;
      if (latest <= now) return this.issueAlone(bit);
      if (lonely < 0) lonely = bit;
      if (pairAt <= latest) nextPair = Math.min(nextPair, pairAt);
      else if (hopeless < 0 && !this.mayPairLater(node, candidates)) hopeless = bit;
      patience = Math.min(patience, latest);
    }
    if (lonely < 0) return nextReady;
    if (hopeless >= 0 && nextPair > Math.min(patience, now + tolerance)) return this.issueAlone(hopeless);
    return Math.min(nextReady, nextPair, patience);
  }

  /** The halves of a pair write one even and one odd register. */
  private candidatesFor(bit: number): number {
    const { odd } = this;
    return this.unissued & this.pairable & ((odd >> bit) & 1 ? ~odd : odd);
  }

  /** What nothing waits for, such as the step of a loop's counter, can go with the last instructions of the run. */
  private mayPairLater({ height, latency }: Node, candidates: number): boolean {
    return candidates !== 0 && height === latency && this.newest === this.nodes.length - 1;
  }

  /** The first that is ready, or else the one that will be soonest; -1 if there is none. */
  private bestPartner(own: number, half: Half, candidates: number): number {
    const { nodes, newest, now } = this;
    // Both halves read before either writes, so the second may overwrite a source of the first.
    const others = this.unissued ^ (1 << own);
    let best = -1;
    let bestTime = NEVER;
    for (let left = candidates, bit: number; left !== 0 && bestTime > now; left ^= 1 << bit) {
      bit = highestBit(left);
      const other = nodes[newest - bit];
      if (((other.follows << bit) & others) !== 0 || ((other.needs << bit) & (1 << own)) !== 0) continue;
      if (readyAt(other) >= bestTime || !half.fits(other.half as Half)) continue;
      best = bit;
      bestTime = other.readyAt;
    }
    return best;
  }

  private issueAlone(bit: number): number {
    this.block[this.length++] = this.take(bit).instruction;
    return this.now + 1;
  }

  private issuePair(firstBit: number, secondBit: number): number {
    this.block[this.length++] = (this.take(firstBit).half as Half).join(this.take(secondBit).half as Half);
    return this.now + 1;
  }

  private take(bit: number): Node {
    const node = this.nodes[this.newest - bit];
    this.unissued ^= 1 << bit;
    this.deadline = Math.max(this.deadline, this.now + node.height);
    node.doneAt = this.now + node.latency;
    // Else the last writer of a register would keep all that led to it alive.
    node.inputs = undefined;
    return node;
  }
}

/** For a node whose operands' writers have all issued. */
function readyAt(node: Node): number {
  if (node.readyAt >= 0) return node.readyAt;
  let time = 0;
  for (let input = node.inputs; input !== undefined; input = input.next) time = Math.max(time, input.producer.doneAt);
  return (node.readyAt = time);
}

function hasTwoThatCanPair(block: readonly Instruction[]): boolean {
  let count = 0;
  for (let i = 0; i < block.length && count < 2; i++) if (canPair(block[i])) count++;
  return count === 2;
}

export function formDualIssuePairs(code: Code, chip: Chip, arena = new Arena()): void {
  let pairer: Pairer | undefined;
  for (const block of code) if (hasTwoThatCanPair(block)) (pairer ??= new Pairer(chip, arena)).run(block);
}
