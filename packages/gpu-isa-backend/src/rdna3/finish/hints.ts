/** Instructions that change no result, but let the hardware use its time better. Run these after all else. */
import { Arena } from '../../machine/arena.js';
import { ifLonger } from '../../machine/lists.js';
import type { Chip } from '../chip.js';
import { has, isVgpr, op, Property, type Instruction } from '../isa/index.js';
import { withImmediate, type Code } from './code.js';
import { RegisterList } from './register-list.js';

/** Loads of one kind can form a clause. Others have the kind 0. */
function clauseKind({ op: opcode }: Instruction): number {
  if (!has(opcode, Property.load) || opcode.unit === 'ds') return 0;
  if (opcode.unit === 'smem') return 1;
  if (opcode.format === 'MIMG') return has(opcode, Property.sampler) ? 2 : 3;
  return opcode.format === 'MUBUF' || opcode.format === 'MTBUF' ? 4 : 5;
}

/** Marks runs of loads, so that no other wave's come between them and evict their cache lines. */
export function insertClauses(code: Code, { errata: { longestClause } }: Chip): void {
  code.forEach((block, index) => {
    // A new list is started only at the first clause.
    let out: Instruction[] | undefined;
    for (let start = 0, end = 1; start < block.length; start = end++) {
      const kind = clauseKind(block[start]);
      while (kind > 0 && end < block.length && end - start < longestClause && clauseKind(block[end]) === kind) end++;
      if (end - start > 1) (out ??= block.slice(0, start)).push(withImmediate(op.s_clause, end - start - 1));
      for (let at = start; out && at < end; at++) out.push(block[at]);
    }
    code[index] = out ?? block;
  });
}

/** The codes of `s_delay_alu` for the last vector instruction, the last transcendental, and one scalar cycle. */
const Delay = { vector: 1, transcendental: 5, scalar: 9 };
const vectorDepth = 4;
const transcendentalDepth = 3;
const longestSkip = 5;

/** Counts the instructions of one pipeline, and knows which of them last wrote each register. */
class Pipe {
  private readonly writtenAt: Int32Array;
  private count = 0;
  private finished = 0;

  constructor(
    private readonly depth: number,
    private readonly firstCode: number,
    arena: Arena,
  ) {
    this.writtenAt = arena.table(512);
  }

  issue({ codes, length }: RegisterList): void {
    this.count++;
    for (let i = 0; i < length; i++) this.writtenAt[codes[i]] = this.count;
  }

  drain(): void {
    this.finished = this.count;
  }

  /** The code that waits for the newest of these registers, or 0. They then count as ready. */
  delayFor({ codes, length }: RegisterList): number {
    if (this.finished === this.count) return 0;
    let newest = 0;
    for (let i = 0; i < length; i++) newest = Math.max(newest, this.writtenAt[codes[i]]);
    if (newest <= Math.max(this.finished, this.count - this.depth)) return 0;
    this.finished = newest;
    return this.firstCode + this.count - newest;
  }
}

/** Tells the hardware where a vector instruction would stall on a recent result, so that it runs another wave. */
export function insertDelays(code: Code, arena = new Arena()): void {
  const vector = new Pipe(vectorDepth, Delay.vector, arena);
  const transcendental = new Pipe(transcendentalDepth, Delay.transcendental, arena);
  const scalar = new Pipe(1, Delay.scalar, arena);
  const pipes = [transcendental, vector, scalar];
  const registers = new RegisterList();
  code.forEach((block, index) => {
    const out: Instruction[] = [];
    /** Where the last delay is, if it has room for a second. */
    let open = -1;
    for (const instruction of block) {
      const { op: opcode } = instruction;
      if (opcode.unit === 'valu') {
        const read = registers.readBy(instruction);
        for (let i = 0; i < pipes.length; i++) {
          const delay = pipes[i].delayFor(read);
          if (delay === 0) continue;
          const skip = out.length - 1 - open;
          if (open >= 0 && skip <= longestSkip) out[open].imm |= (skip << 4) | (delay << 7);
          open = open >= 0 && skip <= longestSkip ? -1 : out.push(withImmediate(op.s_delay_alu, delay)) - 1;
        }
        (has(opcode, Property.transcendental) ? transcendental : vector).issue(registers.writtenBy(instruction));
        scalar.drain();
      } else if (opcode.unit === 'salu') {
        scalar.issue(registers.writtenBy(instruction));
      } else if (opcode === op.s_waitcnt_depctr || registers.readBy(instruction).some(isVgpr)) {
        for (const pipe of pipes) pipe.drain();
      }
      out.push(instruction);
    }
    code[index] = ifLonger(out, block);
  });
}
