import { definitions, isValue, Kind, removeDeadCode, type Operand } from '../../machine/index.js';
import type { Instr, Program } from './program.js';

/** Definitions and use counts, kept up to date while instructions are combined. What falls out of use stays behind. */
export class DefUse {
  private readonly counts: Int32Array;
  private readonly definition: (Instr | undefined)[];
  /** For each value, the index of its block, plus one. */
  private readonly blockOf: Int32Array;

  constructor(readonly program: Program) {
    this.definition = definitions(program);
    this.counts = removeDeadCode(program, this.definition);
    this.blockOf = program.arena.table(program.valueCount);
    for (const block of program.blocks) {
      for (const instr of block.instrs)
        for (const def of instr.defs) if (isValue(def)) this.blockOf[def] = block.index + 1;
    }
  }

  count(operand: Operand): number {
    return isValue(operand) ? this.counts[operand] : 0;
  }

  producer(operand: Operand): Instr | undefined {
    const instr = isValue(operand) ? this.definition[operand] : undefined;
    return instr?.kind === Kind.target ? instr : undefined;
  }

  /** The producer, if it is in the same block as `user`: merging the two then moves no work into a loop. */
  localProducer(operand: Operand, user: Instr): Instr | undefined {
    return isValue(operand) && this.blockOf[operand] === this.blockOf[user.defs[0]]
      ? this.producer(operand)
      : undefined;
  }

  setUse(instr: Instr, position: number, operand: Operand): void {
    if (isValue(operand)) this.counts[operand]++;
    this.drop(instr.uses[position]);
    instr.uses[position] = operand;
  }

  setUses(instr: Instr, uses: Operand[]): void {
    for (const use of uses) if (isValue(use)) this.counts[use]++;
    for (const use of instr.uses) this.drop(use);
    instr.uses = uses;
  }

  /** Makes `producer` define the result of `user`, which was its only user and is now dead. */
  giveResultTo(producer: Instr, user: Instr): void {
    const [result] = user.defs;
    const [old] = producer.defs;
    this.program.tags[result] |= this.program.tags[old];
    producer.defs[0] = result;
    this.definition[result] = producer;
    this.blockOf[result] = this.blockOf[old];
    user.defs = [];
    user.uses = [];
  }

  /** A single result that loses its last use releases its own operands, but no further. */
  private drop(operand: Operand): void {
    if (!isValue(operand) || --this.counts[operand] > 0) return;
    const producer = this.producer(operand);
    if (producer?.defs.length !== 1 || producer.effects !== 0) return;
    for (const use of producer.uses) if (isValue(use)) this.counts[use]--;
  }
}
