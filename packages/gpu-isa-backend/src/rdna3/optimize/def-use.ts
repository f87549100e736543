import { isValue, Kind, removeDeadCode, type Operand } from '../../machine/index.js';
import type { Instr } from '../ssa/instr.js';
import type { Program } from '../ssa/program.js';

/** Definitions and use counts, kept up to date while instructions are combined. What falls out of use stays behind. */
export class DefUse {
  private readonly counts: Int32Array;
  /** For each value that one of the target's instructions defines, that instruction. */
  private readonly definition: (Instr | undefined)[];
  /** For each value, the index of its block, plus one. */
  private readonly blockOf: Int32Array;

  constructor(readonly program: Program) {
    this.counts = removeDeadCode(program);
    this.definition = new Array<Instr | undefined>(program.valueCount);
    this.blockOf = program.arena.table(program.valueCount);
    for (const { index, instrs } of program.blocks) {
      for (const instr of instrs) {
        const { defs } = instr;
        for (let i = 0; i < defs.length && instr.kind === Kind.target; i++) {
          if (!isValue(defs[i])) continue;
          this.definition[defs[i]] = instr;
          this.blockOf[defs[i]] = index + 1;
        }
      }
    }
  }

  count(operand: Operand): number {
    return isValue(operand) ? this.counts[operand] : 0;
  }

  areAllUsed(operands: readonly Operand[]): boolean {
    for (let i = 0; i < operands.length; i++) if (this.count(operands[i]) === 0) return false;
    return true;
  }

  producer(operand: Operand): Instr | undefined {
    return isValue(operand) ? this.definition[operand] : undefined;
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

  /** An instruction that loses its last use stops counting as a use of its operands. Those are not followed further. */
  private drop(operand: Operand): void {
    if (!isValue(operand) || --this.counts[operand] > 0) return;
    const producer = this.producer(operand);
    if (producer?.defs.length !== 1 || producer.effects !== 0) return;
    for (const use of producer.uses) if (isValue(use)) this.counts[use]--;
  }
}
