import { Kind, type MachineFunction, type MachineInstr } from './ir.js';
import { innermostLoops, lastOnTheWay } from './loops.js';

interface Lifetime<D> {
  readonly width: number;
  readonly start: number;
  end: number;
  readonly firstBlock: number;
  readonly accesses: MachineInstr<D>[];
}

/** What spilling cost. */
export interface Spills {
  /** How many values were stored, and how many slots they share. */
  readonly values: number;
  readonly slots: number;
}

/** Renumbers the slots of one file from 0, so that those whose lifetimes do not overlap share a number. */
export function assignSlots<D>(fn: MachineFunction<D>, file: number): Spills {
  const lifetimes = collectLifetimes(fn, file);
  const byEnd = lifetimes.toSorted((a, b) => a.end - b.end);
  /** By width, the first of each run of slots that is free. */
  const free: (number[] | undefined)[] = [];
  let slots = 0;
  let expired = 0;
  for (const { width, start, accesses } of lifetimes) {
    for (; byEnd[expired].end < start; expired++)
      (free[byEnd[expired].width] ??= []).push(byEnd[expired].accesses[0].slot);
    const slot = free[width]?.pop() ?? (slots += width) - width;
    for (const access of accesses) access.slot = slot;
  }
  return { values: lifetimes.length, slots };
}

/** In order of their starts. Positions count instructions. */
function collectLifetimes<D>(fn: MachineFunction<D>, file: number): Lifetime<D>[] {
  const blockStart = [0];
  for (const block of fn.blocks) blockStart.push(blockStart[block.index] + block.instrs.length + 1);

  const lifetimes = new Map<number, Lifetime<D>>();
  const loops = innermostLoops(fn);
  for (const block of fn.blocks) {
    const start = blockStart[block.index];
    for (const [i, instr] of block.instrs.entries()) {
      if (instr.kind !== Kind.spill && instr.kind !== Kind.reload) continue;
      const value = instr.kind === Kind.spill ? instr.uses[0] : instr.defs[0];
      if (fn.fileOf[value] !== file) continue;
      const lifetime = lifetimes.get(instr.slot) ?? {
        width: fn.widthOf[value],
        start: start + i,
        end: 0,
        firstBlock: block.index,
        accesses: [],
      };
      lifetimes.set(instr.slot, lifetime);
      // What was stored before a loop is needed in all its iterations.
      const last = lastOnTheWay(loops, lifetime.firstBlock, block.index);
      const isInLoop = (loops[block.index]?.first ?? -1) > lifetime.firstBlock;
      lifetime.end = isInLoop ? blockStart[last + 1] - 1 : start + i;
      lifetime.accesses.push(instr);
    }
  }
  return [...lifetimes.values()];
}
