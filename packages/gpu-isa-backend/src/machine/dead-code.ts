import { truncate } from './lists.js';
import { Effect, isValue, type MachineBlock, type MachineFunction, type MachineInstr } from './ir.js';

const essential = Effect.writes | Effect.barrier | Effect.terminator;

/** The instruction or phi that defines each value. */
export function definitions<D, I extends MachineInstr<D>>(fn: MachineFunction<D, I>): (I | undefined)[] {
  const definition = new Array<I | undefined>(fn.valueCount);
  for (const block of fn.blocks) {
    for (const phi of block.phis) definition[phi.defs[0]] = phi;
    for (const instr of block.instrs) {
      const { defs } = instr;
      for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) definition[defs[i]] = instr;
    }
  }
  return definition;
}

function isLive<D>({ effects, defs }: MachineInstr<D>, useCounts: Int32Array): boolean {
  if (effects & essential) return true;
  for (let i = 0; i < defs.length; i++) if (isValue(defs[i]) && useCounts[defs[i]] > 0) return true;
  return false;
}

/**
 * Removes what no side effect depends on, and returns how many uses each value has left.
 *
 * It walks backwards, so it has seen a value's uses by the time that it reaches the definition. The exception is a use
 * on a loop's back edge, which revives what the walk had taken for dead.
 */
export function removeDeadCode<D>(fn: MachineFunction<D>): Int32Array {
  const sweeper = new Sweeper(fn);
  for (let index = fn.blocks.length - 1; index >= 0; index--) sweeper.walk(fn.blocks[index]);
  for (const block of fn.blocks) sweeper.sweep(block);
  return sweeper.useCounts;
}

class Sweeper<D> {
  readonly useCounts: Int32Array;
  /** Set for the results of the instructions that were found dead. */
  private readonly isDead: Int32Array;
  /** Those instructions, the last first. */
  private readonly suspects: MachineInstr<D>[] = [];
  private readonly revived: MachineInstr<D>[] = [];
  private definition: (MachineInstr<D> | undefined)[] | undefined = undefined;

  constructor(private readonly fn: MachineFunction<D>) {
    this.useCounts = fn.arena.table(fn.valueCount);
    this.isDead = fn.arena.table(fn.valueCount);
  }

  walk({ phis, instrs }: MachineBlock<D>): void {
    this.walkList(instrs);
    this.walkList(phis);
    for (let instr = this.revived.pop(); instr !== undefined; instr = this.revived.pop()) this.countUses(instr);
  }

  /** Takes the blocks in order. */
  sweep({ phis, instrs }: MachineBlock<D>): void {
    this.sweepList(phis);
    this.sweepList(instrs);
  }

  private walkList(instrs: readonly MachineInstr<D>[]): void {
    for (let i = instrs.length - 1; i >= 0; i--) {
      const instr = instrs[i];
      if (isLive(instr, this.useCounts)) this.countUses(instr);
      else {
        this.markResults(instr, 1);
        this.suspects.push(instr);
      }
    }
  }

  private sweepList(instrs: MachineInstr<D>[]): void {
    const { suspects } = this;
    let kept = 0;
    for (let i = 0; i < instrs.length; i++) {
      const instr = instrs[i];
      const isSuspect = suspects.length > 0 && suspects[suspects.length - 1] === instr;
      if (isSuspect) suspects.pop();
      if (!isSuspect || isLive(instr, this.useCounts)) instrs[kept++] = instr;
    }
    truncate(instrs, kept);
  }

  private markResults({ defs }: MachineInstr<D>, dead: number): void {
    for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) this.isDead[defs[i]] = dead;
  }

  private countUses({ uses }: MachineInstr<D>): void {
    const { useCounts, isDead } = this;
    for (let i = 0; i < uses.length; i++) {
      const use = uses[i];
      if (isValue(use) && useCounts[use]++ === 0 && isDead[use] !== 0) this.revive(use);
    }
  }

  private revive(value: number): void {
    const producer = (this.definition ??= definitions(this.fn))[value] as MachineInstr<D>;
    this.markResults(producer, 0);
    this.revived.push(producer);
  }
}
