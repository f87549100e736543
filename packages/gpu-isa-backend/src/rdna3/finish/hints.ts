/** Instructions that change no result, but let the hardware use its time better. Run these after all else. */
import { Arena } from '../../machine/arena.js';
import { Insertions } from '../../machine/lists.js';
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
  const clauses = new Insertions<Instruction>();
  code.forEach((block, index) => {
    for (let start = 0, end = 1; start < block.length; start = end++) {
      const kind = clauseKind(block[start]);
      while (kind > 0 && end < block.length && end - start < longestClause && clauseKind(block[end]) === kind) end++;
      if (end - start > 1) clauses.addBefore(start, withImmediate(op.s_clause, end - start - 1));
    }
    code[index] = clauses.applyTo(block);
  });
}

/**
 * The pipelines whose results `s_delay_alu` can wait for, in the order in which it names them. Each has the code for its
 * last instruction, and a code for each of `depth` instructions back.
 */
const pipes = [
  { firstCode: 5, depth: 3 },
  { firstCode: 1, depth: 4 },
  { firstCode: 9, depth: 1 },
];
const Pipe = { transcendental: 0, vector: 1, scalar: 2 } as const;
const longestSkip = 5;

/** Counts the instructions of each pipeline, and knows which of them last wrote each register. */
class Delays {
  /** For each register, four times the number of its writer in that writer's pipeline, plus the pipeline. */
  private readonly writer: Int32Array;
  private readonly issued = [0, 0, 0];
  /** The instructions up to these have finished, or will have by the time that the delays so far are over. */
  private readonly finished = [0, 0, 0];
  private readonly registers = new RegisterList();
  private readonly delays = new Insertions<Instruction>();
  /** The last delay, if it has room for a second, and the index of the instruction that follows it. */
  private open: Instruction | undefined = undefined;
  private openAt = 0;

  constructor(arena: Arena) {
    this.writer = arena.table(512);
  }

  run(block: Instruction[]): Instruction[] {
    const { issued, finished, registers } = this;
    this.open = undefined;
    for (let index = 0; index < block.length; index++) {
      const instruction = block[index];
      const { op: opcode } = instruction;
      if (opcode.unit === 'valu') {
        this.delayFor(registers.readBy(instruction), index);
        this.issue(has(opcode, Property.transcendental) ? Pipe.transcendental : Pipe.vector, instruction);
        finished[Pipe.scalar] = issued[Pipe.scalar];
      } else if (opcode.unit === 'salu') {
        this.issue(Pipe.scalar, instruction);
      } else if (opcode === op.s_waitcnt_depctr || readsVgprs(instruction)) {
        for (let pipe = 0; pipe < pipes.length; pipe++) finished[pipe] = issued[pipe];
      }
    }
    return this.delays.applyTo(block);
  }

  private issue(pipe: number, instruction: Instruction): void {
    const { codes, length } = this.registers.writtenBy(instruction);
    const writer = 4 * ++this.issued[pipe] + pipe;
    for (let i = 0; i < length; i++) this.writer[codes[i]] = writer;
  }

  private delayFor({ codes, length }: RegisterList, index: number): void {
    const { writer, issued, finished } = this;
    let stalling = 0;
    for (let i = 0; i < length; i++) {
      const pipe = writer[codes[i]] & 3;
      const number = writer[codes[i]] >> 2;
      if (number <= finished[pipe] || issued[pipe] - number >= pipes[pipe].depth) continue;
      finished[pipe] = number;
      stalling |= 1 << pipe;
    }
    for (let pipe = 0; stalling >> pipe !== 0; pipe++) {
      if ((stalling >> pipe) & 1) this.addDelay(pipes[pipe].firstCode + issued[pipe] - finished[pipe], index);
    }
  }

  private addDelay(delay: number, index: number): void {
    const skip = index - this.openAt;
    if (this.open !== undefined && skip <= longestSkip) {
      this.open.imm |= (skip << 4) | (delay << 7);
      this.open = undefined;
      return;
    }
    this.open = withImmediate(op.s_delay_alu, delay);
    this.openAt = index;
    this.delays.addBefore(index, this.open);
  }
}

/** For an instruction that is not arithmetic. */
const readsVgprs = ({ op: opcode, src0, src1, src2, src3, addresses }: Instruction): boolean =>
  isVgpr(Math.max(src0, src1, src2, src3)) || addresses !== undefined || has(opcode, Property.readsDst);

/** Tells the hardware where a vector instruction would stall on a recent result, so that it runs another wave. */
export function insertDelays(code: Code, arena = new Arena()): void {
  const delays = new Delays(arena);
  code.forEach((block, index) => (code[index] = delays.run(block)));
}
