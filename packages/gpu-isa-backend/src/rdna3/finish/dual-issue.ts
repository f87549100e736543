/**
 * Joins independent vector instructions into dual-issue pairs. For each that has a VOPD opcode it looks a short way
 * ahead for a partner, and moves it, with what depends on it, down to that partner. Run it before waits are inserted.
 */
import { Arena } from '../../machine/index.js';
import { Flag, has, illegalPair, Instruction, isVgpr, op, Property, usesVop3, ZERO } from '../isa/index.js';
import { registersRead, registersWritten, type Code } from './code.js';

const windowSize = 24;
/** A longer block is taken a stretch at a time, to bound memory. */
const stretch = 2048;

interface Node {
  readonly instruction: Instruction;
  readonly reads: readonly number[];
  readonly writes: readonly number[];
  /** The ways to write it as half of a pair. */
  readonly forms: readonly Instruction[];
}

const reversed = new Map([
  [op.v_sub_f32, op.v_subrev_f32],
  [op.v_subrev_f32, op.v_sub_f32],
]);

/** Other forms read their VGPRs through other ports, which avoids a conflict of banks. */
function formsOf(instruction: Instruction): Instruction[] {
  const { op: opcode, dst, src0, src1, src2, literal } = instruction;
  if (opcode.dualCode < 0 || instruction.dual || instruction.flags & (Flag.dpp16 | Flag.dpp8)) return [];
  if (usesVop3(instruction)) return [];
  if (!isVgpr(src0)) return [instruction];
  if (opcode === op.v_mov_b32) return [instruction, new Instruction(op.v_add_nc_u32, dst, ZERO, src0)];
  const twin = has(opcode, Property.commutative) || opcode === op.v_fmaak_f32 ? opcode : reversed.get(opcode);
  if (!twin) return [instruction];
  const exchanged = new Instruction(twin, dst, src1, src0, src2);
  exchanged.literal = literal;
  return [instruction, exchanged];
}

function nodeOf(instruction: Instruction): Node {
  const forms = formsOf(instruction);
  // These lists last a while. Were they made where all the others are, V8 would put all of those in old space too.
  return { instruction, reads: registersRead(instruction, []), writes: registersWritten(instruction, []), forms };
}

function join(first: Node, second: Node): Node | undefined {
  const { dst } = first.instruction;
  // Both halves read before either writes, so the second may overwrite a source of the first.
  if (((dst ^ second.instruction.dst) & 1) === 0 || second.reads.includes(dst)) return undefined;
  for (const a of first.forms) {
    for (const b of second.forms) {
      const [x, y] = a.op.dualCode < 16 ? [a, b] : [b, a];
      if (illegalPair(x, y)) continue;
      x.dual = y;
      return nodeOf(x);
    }
  }
  return undefined;
}

/** The registers that a set of instructions reads and writes. Emptying it takes no time. */
class Uses {
  private readonly read: Int32Array;
  private readonly written: Int32Array;
  private stamp = 0;

  constructor(arena: Arena) {
    this.read = arena.table(512);
    this.written = arena.table(512);
  }

  clear(): void {
    this.stamp++;
  }

  add({ reads, writes }: Node): void {
    for (const code of reads) this.read[code] = this.stamp;
    for (const code of writes) this.written[code] = this.stamp;
  }

  conflictsWith({ reads, writes }: Node): boolean {
    const { read, written, stamp } = this;
    for (const code of reads) if (written[code] === stamp) return true;
    for (const code of writes) if (written[code] === stamp || read[code] === stamp) return true;
    return false;
  }
}

class Pairer {
  /** Of the instruction that seeks a partner; of those that must follow it; and of all that have been passed. */
  private readonly own: Uses;
  private readonly dependents: Uses;
  private readonly passed: Uses;

  constructor(arena: Arena) {
    this.own = new Uses(arena);
    this.dependents = new Uses(arena);
    this.passed = new Uses(arena);
  }

  /** Seeks a partner for `first`, which is `nodes[at]`. The instruction that this saves leaves a gap. */
  pair(nodes: (Node | undefined)[], at: number, first: Node): void {
    const { own, dependents, passed } = this;
    for (const uses of [own, dependents, passed]) uses.clear();
    own.add(first);
    const before: Node[] = [];
    const after: Node[] = [];
    // Memory instructions keep their order and are not delayed. Past one that depends, only the partner can move.
    let canSink = true;
    for (let index = at + 1; index < Math.min(nodes.length, at + windowSize); index++) {
      const node = nodes[index];
      if (!node) continue;
      const { unit } = node.instruction.op;
      if (unit === 'control') break;
      const isFree = !(canSink ? dependents : passed).conflictsWith(node);
      const pair = isFree && node.forms.length > 0 ? join(first, node) : undefined;
      if (pair && canSink) {
        const moved = [...before, pair, ...after];
        nodes.fill(undefined, at, index + 1);
        moved.forEach((entry, offset) => (nodes[index + 1 - moved.length + offset] = entry));
        return;
      }
      if (pair) {
        [nodes[at], nodes[index]] = [pair, undefined];
        return;
      }
      passed.add(node);
      if (isFree && !own.conflictsWith(node)) {
        before.push(node);
      } else {
        after.push(node);
        dependents.add(node);
        canSink &&= unit === 'valu' || unit === 'salu';
      }
    }
  }
}

export function formDualIssuePairs(code: Code, arena = new Arena()): void {
  const pairer = new Pairer(arena);
  code.forEach((block, index) => {
    if (block.filter(({ op: { dualCode } }) => dualCode >= 0).length < 2) return;
    const paired: Instruction[] = [];
    for (let start = 0; start < block.length; start += stretch) {
      const nodes: (Node | undefined)[] = block.slice(start, start + stretch).map(nodeOf);
      nodes.forEach((node, at) => {
        if (node && node.forms.length > 0) pairer.pair(nodes, at, node);
      });
      for (const node of nodes) if (node) paired.push(node.instruction);
    }
    code[index] = paired;
  });
}
