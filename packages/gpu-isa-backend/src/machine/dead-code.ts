import { retain } from './lists.js';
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
  const useCounts = fn.arena.table(fn.valueCount);
  const blocksWithDeadCode: MachineBlock<D>[] = [];
  let definition: (MachineInstr<D> | undefined)[] | undefined;
  /** Set for the results of the instructions that were found dead. */
  const isDead = fn.arena.table(fn.valueCount);
  const revived: MachineInstr<D>[] = [];

  const markResults = ({ defs }: MachineInstr<D>, dead: number): void => {
    for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) isDead[defs[i]] = dead;
  };
  const countUses = ({ uses }: MachineInstr<D>): void => {
    for (let i = 0; i < uses.length; i++) {
      const use = uses[i];
      if (!isValue(use) || useCounts[use]++ > 0 || !isDead[use]) continue;
      const producer = (definition ??= definitions(fn))[use] as MachineInstr<D>;
      markResults(producer, 0);
      revived.push(producer);
    }
  };
  /** Returns how many were dead. */
  const walk = (instrs: readonly MachineInstr<D>[]): number => {
    let dead = 0;
    for (let i = instrs.length - 1; i >= 0; i--) {
      if (isLive(instrs[i], useCounts)) countUses(instrs[i]);
      else {
        markResults(instrs[i], 1);
        dead++;
      }
    }
    return dead;
  };

  for (let index = fn.blocks.length - 1; index >= 0; index--) {
    const block = fn.blocks[index];
    if (walk(block.instrs) + walk(block.phis) > 0) blocksWithDeadCode.push(block);
    for (let instr = revived.pop(); instr; instr = revived.pop()) countUses(instr);
  }
  const stays = (instr: MachineInstr<D>): boolean => isLive(instr, useCounts);
  for (const block of blocksWithDeadCode) {
    retain(block.phis, stays);
    retain(block.instrs, stays);
  }
  return useCounts;
}
