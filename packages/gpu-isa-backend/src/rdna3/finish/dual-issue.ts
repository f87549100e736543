/**
 * Joins independent vector instructions into dual-issue pairs. For each that has a VOPD opcode it looks a short way
 * ahead for a partner, and moves it, with what depends on it, down to that partner. Run it before waits are inserted.
 */
import { Arena } from '../../machine/arena.js';
import { truncate } from '../../machine/lists.js';
import {
  Flag,
  illegalPair,
  Instruction,
  isVgpr,
  op,
  sharedBank,
  usesVop3,
  withSourcesExchanged,
  ZERO,
} from '../isa/index.js';
import type { Code } from './code.js';
import { RegisterList } from './register-list.js';

const windowSize = 24;
/** An opcode with this VOPD number or a higher one can only be the second half. */
const firstSecondHalfCode = 16;
/** A longer block is taken a stretch at a time, to bound memory. */
const stretch = 2048;

interface Node {
  readonly instruction: Instruction;
  /** Where the registers that it reads start in the pairer's list, where those that it writes do, and where they end. */
  readonly reads: number;
  readonly writes: number;
  readonly end: number;
  readonly canPair: boolean;
  /** The ways to write it as half of a pair, once it has a possible partner. */
  forms: readonly Instruction[] | undefined;
  /** Whether it must stay after the instruction that last sought a partner past it. */
  follows: boolean;
}

function canPair(instruction: Instruction): boolean {
  const { op: opcode, dual, flags } = instruction;
  return opcode.dualCode >= 0 && !dual && !(flags & (Flag.dpp16 | Flag.dpp8)) && !usesVop3(instruction);
}

/** Other forms read their VGPRs through other ports, which avoids a conflict of banks. */
function formsOf(instruction: Instruction): Instruction[] {
  const { op: opcode, dst, src0, src1, src2, literal } = instruction;
  if (!isVgpr(src0)) return [instruction];
  if (opcode === op.v_mov_b32) return [instruction, new Instruction(op.v_add_nc_u32, dst, ZERO, src0)];
  const twin = opcode === op.v_fmaak_f32 ? opcode : withSourcesExchanged(opcode);
  if (!twin) return [instruction];
  const exchanged = new Instruction(twin, dst, src1, src0, src2);
  exchanged.literal = literal;
  return [instruction, exchanged];
}

function pair(a: Instruction, b: Instruction): Instruction | undefined {
  const x = a.op.dualCode < firstSecondHalfCode ? a : b;
  const y = x === a ? b : a;
  if (sharedBank(x, y) >= 0 || illegalPair(x, y)) return undefined;
  x.dual = y;
  return x;
}

/** The first half of a pair that does the work of both, if the hardware allows one. */
function join(first: Node, second: Node): Instruction | undefined {
  const asWritten = pair(first.instruction, second.instruction);
  if (asWritten) return asWritten;
  for (const a of (first.forms ??= formsOf(first.instruction))) {
    for (const b of (second.forms ??= formsOf(second.instruction))) {
      const joined = a === first.instruction && b === second.instruction ? undefined : pair(a, b);
      if (joined) return joined;
    }
  }
  return undefined;
}

/**
 * A search for a partner keeps three sets of instructions: the one that seeks, those that must stay after it, and all
 * that have been passed. A register has a bit for each set that reads it, and the next bit for each that writes it.
 */
const Group = { seeker: 1, dependents: 4, passed: 16 } as const;
/** Above those bits is the number of the search that set them, so that nothing has to be cleared. */
const searchStep = 64;

/** The halves of a pair write one even and one odd register. */
const mayBePartners = (a: Node, b: Node | undefined): boolean =>
  b !== undefined && b.canPair && ((a.instruction.dst ^ b.instruction.dst) & 1) !== 0;

class Pairer {
  private readonly registers = new RegisterList();
  private readonly marks: Int32Array;
  private search = 0;
  /** A pair leaves a gap. */
  private nodes: (Node | undefined)[] = [];

  constructor(arena: Arena) {
    this.marks = arena.table(512);
  }

  run(block: readonly Instruction[], start: number, end: number): readonly (Node | undefined)[] {
    this.registers.length = 0;
    const nodes = (this.nodes = new Array<Node | undefined>(end - start));
    for (let i = start; i < end; i++) nodes[i - start] = this.nodeOf(block[i]);
    for (let at = 0; at < nodes.length - 1; at++) {
      const node = nodes[at];
      if (node === undefined || !node.canPair) continue;
      // The search need go no further than the last instruction that could be a partner.
      let end = Math.min(nodes.length, at + windowSize);
      while (end > at + 1 && !mayBePartners(node, nodes[end - 1])) end--;
      if (end > at + 1) this.seekPartner(node, at, end);
    }
    return nodes;
  }

  private addTo(groups: number, { reads, writes, end }: Node): void {
    const { marks, search } = this;
    const { codes } = this.registers;
    for (let i = reads; i < end; i++) {
      const code = codes[i];
      marks[code] = Math.max(marks[code], search) | (i < writes ? groups : groups << 1);
    }
  }

  /** The groups with which a node cannot change places. */
  private conflicts({ reads, writes, end }: Node): number {
    const { marks, search } = this;
    const { codes } = this.registers;
    let groups = 0;
    for (let i = reads; i < end; i++) {
      const mark = marks[codes[i]];
      if (mark >= search) groups |= i < writes ? mark >> 1 : mark | (mark >> 1);
    }
    return groups;
  }

  private nodeOf(instruction: Instruction): Node {
    const { registers } = this;
    const reads = registers.length;
    registers.addRead(instruction);
    const writes = registers.length;
    registers.addWritten(instruction);
    const end = registers.length;
    return { instruction, reads, writes, end, canPair: canPair(instruction), forms: undefined, follows: false };
  }

  private seekPartner(first: Node, at: number, end: number): void {
    const { nodes } = this;
    this.search += searchStep;
    this.addTo(Group.seeker, first);
    // Memory instructions keep their order and are not delayed. Past one that depends, only the partner can move.
    let canSink = true;
    for (let index = at + 1; index < end; index++) {
      const node = nodes[index];
      if (node === undefined) continue;
      const { unit } = node.instruction.op;
      if (unit === 'control') break;
      const conflicts = this.conflicts(node);
      const isFree = !(conflicts & (canSink ? Group.dependents : Group.passed));
      const joined = isFree && mayBePartners(first, node) && this.mayJoin(first, node) ? join(first, node) : undefined;
      if (joined !== undefined) {
        nodes[at] = nodes[index] = undefined;
        nodes[canSink ? this.makeWay(at, index) : at] = this.nodeOf(joined);
        return;
      }
      node.follows = !isFree || (conflicts & Group.seeker) !== 0;
      if (!canSink) this.addTo(Group.passed, node);
      else if (node.follows && unit !== 'valu' && unit !== 'salu') {
        canSink = false;
        for (const passed of nodes.slice(at + 1, index + 1)) if (passed) this.addTo(Group.passed, passed);
      } else if (node.follows) this.addTo(Group.dependents, node);
    }
  }

  /** Both halves read before either writes, so the second may overwrite a source of the first. */
  private mayJoin({ instruction: { dst } }: Node, { reads, writes }: Node): boolean {
    for (let i = reads; i < writes; i++) if (this.registers.codes[i] === dst) return false;
    return true;
  }

  /** Moves the nodes between two gaps towards the second, those that follow last. Returns the place before those. */
  private makeWay(first: number, second: number): number {
    const { nodes } = this;
    if (second === first + 1) return second;
    const between = nodes.slice(first + 1, second);
    let place = second;
    for (let i = between.length - 1; i >= 0; i--) if (between[i]?.follows) nodes[place--] = between[i];
    const way = place--;
    for (let i = between.length - 1; i >= 0; i--) if (between[i]?.follows === false) nodes[place--] = between[i];
    while (place > first) nodes[place--] = undefined;
    return way;
  }
}

export function formDualIssuePairs(code: Code, arena = new Arena()): void {
  let pairer: Pairer | undefined;
  code.forEach((block) => {
    // Nothing moves before the first instruction that can pair, or after the last.
    const first = block.findIndex(canPair);
    const end = block.findLastIndex(canPair) + 1;
    if (end - first < 2) return;
    pairer ??= new Pairer(arena);
    let length = first;
    for (let start = first; start < end; start += stretch) {
      for (const node of pairer.run(block, start, Math.min(end, start + stretch)))
        if (node) block[length++] = node.instruction;
    }
    for (let i = end; i < block.length; i++) block[length++] = block[i];
    truncate(block, length);
  });
}
