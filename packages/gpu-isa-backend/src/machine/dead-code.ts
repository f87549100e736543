import { retain } from './lists.js';
import { Effect, isValue, type MachineFunction, type MachineInstr } from './ir.js';

const essential = Effect.writes | Effect.barrier | Effect.terminator;

/** The instruction or phi that defines each value. */
export function definitions<D>(fn: MachineFunction<D>): (MachineInstr<D> | undefined)[] {
  const definition = new Array<MachineInstr<D> | undefined>(fn.valueCount).fill(undefined);
  for (const block of fn.blocks) {
    for (const phi of block.phis) definition[phi.defs[0]] = phi;
    for (const instr of block.instrs) {
      const { defs } = instr;
      for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) definition[defs[i]] = instr;
    }
  }
  return definition;
}

/** Removes what no side effect depends on, and returns how many uses each value has left. */
export function removeDeadCode<D>(fn: MachineFunction<D>, definition = definitions(fn)): Int32Array {
  const useCounts = fn.arena.table(fn.valueCount);
  const isLive = (instr: MachineInstr<D>): boolean => {
    if (instr.effects & essential) return true;
    for (const def of instr.defs) if (isValue(def) && useCounts[def] > 0) return true;
    return false;
  };

  const work: MachineInstr<D>[] = [];
  for (const block of fn.blocks) for (const instr of block.instrs) if (instr.effects & essential) work.push(instr);
  for (let instr = work.pop(); instr; instr = work.pop()) {
    const { uses } = instr;
    for (let i = 0; i < uses.length; i++) {
      const use = uses[i];
      if (!isValue(use)) continue;
      const producer = definition[use];
      if (!producer) throw new Error(`machine value %${use} is used but never defined`);
      if (useCounts[use] === 0 && !isLive(producer)) work.push(producer);
      useCounts[use]++;
    }
  }
  for (const block of fn.blocks) {
    retain(block.phis, isLive);
    retain(block.instrs, isLive);
  }
  return useCounts;
}
