import { Cfg, Kind, type MachineFunction, type MachineInstr } from './ir.js';

interface Loop {
  readonly start: number;
  readonly end: number;
  readonly parent: Loop | undefined;
}

interface Lifetime<D> {
  readonly width: number;
  readonly start: number;
  end: number;
  innermostLoopAtEnd: Loop | undefined;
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
  for (const lifetime of lifetimes) {
    // What was stored before a loop is needed in all its iterations.
    for (let loop = lifetime.innermostLoopAtEnd; loop && loop.start > lifetime.start; loop = loop.parent) {
      lifetime.end = loop.end;
    }
  }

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
  let loop: Loop | undefined;
  for (const block of fn.blocks) {
    const start = blockStart[block.index];
    while (loop && loop.end < start) loop = loop.parent;
    const latch = block.predecessors[Cfg.linear].reduce((last, { index }) => Math.max(last, index), -1);
    if (latch >= block.index) loop = { start, end: blockStart[latch + 1] - 1, parent: loop };

    for (const [i, instr] of block.instrs.entries()) {
      if (instr.kind !== Kind.spill && instr.kind !== Kind.reload) continue;
      const value = instr.kind === Kind.spill ? instr.uses[0] : instr.defs[0];
      if (fn.fileOf[value] !== file) continue;
      const lifetime = lifetimes.get(instr.slot) ?? {
        width: fn.widthOf[value],
        start: start + i,
        end: 0,
        innermostLoopAtEnd: loop,
        accesses: [],
      };
      lifetimes.set(instr.slot, lifetime);
      lifetime.end = start + i;
      lifetime.innermostLoopAtEnd = loop;
      lifetime.accesses.push(instr);
    }
  }
  return [...lifetimes.values()];
}
