/**
 * Joins independent vector instructions into dual-issue pairs. For each that has a VOPD opcode it looks a short way
 * ahead for a partner, and moves it, with what depends on it, down to that partner. Run it before waits are inserted.
 */
import { Arena } from '../../machine/index.js';
import { Flag, has, illegalPair, Instruction, isVgpr, op, Property, usesVop3, ZERO } from '../isa/index.js';
import type { Code } from './code.js';
import { RegisterList } from './register-list.js';

const windowSize = 24;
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

const reversed = new Map([
  [op.v_sub_f32, op.v_subrev_f32],
  [op.v_subrev_f32, op.v_sub_f32],
]);

function canPair(instruction: Instruction): boolean {
  const { op: opcode, dual, flags } = instruction;
  return opcode.dualCode >= 0 && !dual && !(flags & (Flag.dpp16 | Flag.dpp8)) && !usesVop3(instruction);
}

/** Other forms read their VGPRs through other ports, which avoids a conflict of banks. */
function formsOf(instruction: Instruction): Instruction[] {
  const { op: opcode, dst, src0, src1, src2, literal } = instruction;
  if (!isVgpr(src0)) return [instruction];
  if (opcode === op.v_mov_b32) return [instruction, new Instruction(op.v_add_nc_u32, dst, ZERO, src0)];
  const twin = has(opcode, Property.commutative) || opcode === op.v_fmaak_f32 ? opcode : reversed.get(opcode);
  if (!twin) return [instruction];
  const exchanged = new Instruction(twin, dst, src1, src0, src2);
  exchanged.literal = literal;
  return [instruction, exchanged];
}

/** The first half of a pair that does the work of both, if the hardware allows one. */
function join(first: Node, second: Node): Instruction | undefined {
  for (const a of (first.forms ??= formsOf(first.instruction))) {
    for (const b of (second.forms ??= formsOf(second.instruction))) {
      const x = a.op.dualCode < 16 ? a : b;
      const y = x === a ? b : a;
      if (illegalPair(x, y)) continue;
      x.dual = y;
      return x;
    }
  }
  return undefined;
}

/** The registers that a set of instructions reads and writes. Emptying it takes no time. */
class Uses {
  private readonly read: Int32Array;
  private readonly written: Int32Array;
  private stamp = 0;

  constructor(
    private readonly codes: readonly number[],
    arena: Arena,
  ) {
    this.read = arena.table(512);
    this.written = arena.table(512);
  }

  clear(): void {
    this.stamp++;
  }

  add({ reads, writes, end }: Node): void {
    const { codes, stamp } = this;
    for (let i = reads; i < writes; i++) this.read[codes[i]] = stamp;
    for (let i = writes; i < end; i++) this.written[codes[i]] = stamp;
  }

  conflictsWith({ reads, writes, end }: Node): boolean {
    const { codes, read, written, stamp } = this;
    for (let i = reads; i < end; i++) if (written[codes[i]] === stamp) return true;
    for (let i = writes; i < end; i++) if (read[codes[i]] === stamp) return true;
    return false;
  }
}

class Pairer {
  private readonly registers = new RegisterList();
  /** Of the instruction that seeks a partner; of those that must follow it; and of all that have been passed. */
  private readonly own: Uses;
  private readonly dependents: Uses;
  private readonly passed: Uses;
  /** A pair leaves a gap. */
  private nodes: (Node | undefined)[] = [];

  constructor(arena: Arena) {
    this.own = new Uses(this.registers.codes, arena);
    this.dependents = new Uses(this.registers.codes, arena);
    this.passed = new Uses(this.registers.codes, arena);
  }

  run(instructions: readonly Instruction[], out: Instruction[]): void {
    this.registers.length = 0;
    this.nodes = instructions.map((instruction) => this.nodeOf(instruction));
    this.nodes.forEach((node, at) => {
      if (node?.canPair) this.seekPartner(node, at);
    });
    for (const node of this.nodes) if (node) out.push(node.instruction);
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

  private seekPartner(first: Node, at: number): void {
    const { nodes, own, dependents, passed } = this;
    own.clear();
    dependents.clear();
    passed.clear();
    own.add(first);
    // Memory instructions keep their order and are not delayed. Past one that depends, only the partner can move.
    let canSink = true;
    for (let index = at + 1; index < Math.min(nodes.length, at + windowSize); index++) {
      const node = nodes[index];
      if (!node) continue;
      const { unit } = node.instruction.op;
      if (unit === 'control') break;
      const isFree = !(canSink ? dependents : passed).conflictsWith(node);
      const pair = isFree && node.canPair && this.mayJoin(first, node) ? join(first, node) : undefined;
      if (pair) {
        nodes[at] = nodes[index] = undefined;
        nodes[canSink ? this.makeWay(at, index) : at] = this.nodeOf(pair);
        return;
      }
      passed.add(node);
      node.follows = !isFree || own.conflictsWith(node);
      if (node.follows) {
        dependents.add(node);
        canSink &&= unit === 'valu' || unit === 'salu';
      }
    }
  }

  /** Both halves read before either writes, so the second may overwrite a source of the first. */
  private mayJoin({ instruction: { dst } }: Node, { instruction, reads, writes }: Node): boolean {
    if (((dst ^ instruction.dst) & 1) === 0) return false;
    for (let i = reads; i < writes; i++) if (this.registers.codes[i] === dst) return false;
    return true;
  }

  /** Moves the nodes between two gaps towards the second, those that follow last. Returns the place before those. */
  private makeWay(first: number, second: number): number {
    const { nodes } = this;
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
  const pairer = new Pairer(arena);
  code.forEach((block, index) => {
    if (block.reduce((count, { op: { dualCode } }) => count + Number(dualCode >= 0), 0) < 2) return;
    code[index] = [];
    for (let start = 0; start < block.length; start += stretch)
      pairer.run(block.slice(start, start + stretch), code[index]);
  });
}
