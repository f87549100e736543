import { Effect, isValue, type MachineBlock, type MachineFunction, type MachineInstr } from './ir.js';

/** For each block, by index. A phi's result is not live into its block; its sources are live out of theirs. */
export interface Liveness {
  readonly liveIn: readonly (readonly number[])[];
  readonly liveOut: readonly (readonly number[])[];
}

/** The index of the block that defines each value. */
export function definingBlocks<D>(fn: MachineFunction<D>): Int32Array {
  const defBlock = fn.arena.table(fn.valueCount, -1);
  for (const block of fn.blocks) {
    for (const phi of block.phis) defBlock[phi.defs[0]] = block.index;
    for (const instr of block.instrs) {
      for (const def of instr.defs) if (isValue(def) && defBlock[def] < 0) defBlock[def] = block.index;
    }
  }
  return defBlock;
}

/** Walks back from each use to the definition, so the time is proportional to the size of the answer. */
export function computeLiveness<D>(fn: MachineFunction<D>): Liveness {
  const { blocks } = fn;
  const defBlock = definingBlocks(fn);

  // For each value, a linked list of the blocks that it is live into (2b) or out of (2b + 1) because of a use.
  const firstSeed = fn.arena.table(fn.valueCount, -1);
  const seeds: number[] = [];
  const addSeed = (value: number, place: number): void => {
    if (firstSeed[value] >= 0 && seeds[firstSeed[value]] === place) return;
    seeds.push(place, firstSeed[value]);
    firstSeed[value] = seeds.length - 2;
  };
  for (const block of blocks) {
    for (const { defs, uses } of block.phis) {
      const predecessors = block.predecessors[fn.cfgOf(defs[0])];
      for (let i = 0; i < uses.length; i++) if (isValue(uses[i])) addSeed(uses[i], 2 * predecessors[i].index + 1);
    }
    for (const instr of block.instrs) {
      for (const use of instr.uses) if (isValue(use) && defBlock[use] !== block.index) addSeed(use, 2 * block.index);
    }
  }

  const liveIn = blocks.map((): number[] => []);
  const liveOut = blocks.map((): number[] => []);
  const visitedFor = fn.arena.table(2 * blocks.length, -1);
  const work: number[] = [];
  for (let value = 0; value < firstSeed.length; value++) {
    if (firstSeed[value] < 0) continue;
    const cfg = fn.cfgOf(value);
    for (let seed = firstSeed[value]; seed >= 0; seed = seeds[seed + 1]) work.push(seeds[seed]);
    for (let place = work.pop(); place !== undefined; place = work.pop()) {
      const index = place >> 1;
      if (visitedFor[place] === value || index < defBlock[value]) continue;
      visitedFor[place] = value;
      if (place & 1) {
        liveOut[index].push(value);
        if (index !== defBlock[value]) work.push(place - 1);
      } else {
        liveIn[index].push(value);
        for (const predecessor of blocks[index].predecessors[cfg]) work.push(2 * predecessor.index + 1);
      }
    }
  }
  // A copy has no room to spare. Most lists are short, and a first `push` makes room for seventeen.
  return { liveIn: liveIn.map((list) => list.slice()), liveOut: liveOut.map((list) => list.slice()) };
}

export const NEVER_USED = -1;
export const LIVE_OUT = 0x7fffffff;

/** Sets `lastUse`, for each value that the block touches, to an index in its instructions or to a mark above. */
export function markLastUses<D>(block: MachineBlock<D>, liveness: Liveness, lastUse: Int32Array): void {
  for (const phi of block.phis) lastUse[phi.defs[0]] = NEVER_USED;
  const { instrs } = block;
  for (let i = 0; i < instrs.length; i++) {
    const { defs, uses } = instrs[i];
    for (let u = 0; u < uses.length; u++) if (isValue(uses[u])) lastUse[uses[u]] = i;
    for (let d = 0; d < defs.length; d++) if (isValue(defs[d])) lastUse[defs[d]] = NEVER_USED;
  }
  for (const value of liveness.liveOut[block.index]) lastUse[value] = LIVE_OUT;
}

/** For each register file, the most registers that are needed at once. */
export interface Demand {
  readonly peak: readonly number[];
  /** If no result could take the register of an operand. */
  readonly peakWithoutReuse: readonly number[];
}

/** Counts the registers that each instruction needs, one block at a time. Its peaks are of the blocks so far. */
export class DemandMeter<D> implements Demand {
  /** As `markLastUses` leaves it, for the block last measured. */
  readonly lastUse: Int32Array;
  readonly peak: number[];
  readonly peakWithoutReuse: number[];
  private readonly live: number[];
  /** For each file, how many values the current instruction kills, and how many it defines. */
  private readonly killed: number[];
  private readonly defined: number[];

  constructor(
    private readonly fn: MachineFunction<D>,
    private readonly liveness: Liveness,
  ) {
    this.lastUse = fn.arena.table(fn.valueCount);
    this.peak = fn.files.map(() => 0);
    this.peakWithoutReuse = fn.files.map(() => 0);
    this.live = fn.files.map(() => 0);
    this.killed = fn.files.map(() => 0);
    this.defined = fn.files.map(() => 0);
  }

  /** @param demand Receives the need of instruction `i` in file `f`, at `i * files.length + f`. */
  measure(block: MachineBlock<D>, demand?: Int32Array): void {
    const { live, lastUse, peak, peakWithoutReuse } = this;
    const { fileOf } = this.fn;
    markLastUses(block, this.liveness, lastUse);
    for (let file = 0; file < live.length; file++) live[file] = 0;
    for (const value of this.liveness.liveIn[block.index]) live[fileOf[value]]++;
    for (const phi of block.phis) live[fileOf[phi.defs[0]]]++;
    for (let file = 0; file < live.length; file++) {
      peak[file] = Math.max(peak[file], live[file]);
      peakWithoutReuse[file] = Math.max(peakWithoutReuse[file], live[file]);
    }
    for (const { defs } of block.phis) if (lastUse[defs[0]] === NEVER_USED) live[fileOf[defs[0]]]--;
    for (let i = 0; i < block.instrs.length; i++) this.step(block.instrs[i], i, demand);
  }

  private step({ defs, uses, effects }: MachineInstr<D>, index: number, demand: Int32Array | undefined): void {
    const { lastUse, live, killed, defined, peak, peakWithoutReuse } = this;
    const { fileOf } = this.fn;
    for (let i = 0; i < uses.length; i++) {
      const use = uses[i];
      if (!isValue(use) || lastUse[use] !== index) continue;
      let first = 0;
      while (uses[first] !== use) first++;
      if (first === i) killed[fileOf[use]]++;
    }
    for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) defined[fileOf[defs[i]]]++;
    for (let file = 0; file < live.length; file++) {
      const withoutReuse = live[file] + defined[file];
      const need = withoutReuse - (effects & Effect.earlyClobber ? 0 : Math.min(defined[file], killed[file]));
      if (withoutReuse > peakWithoutReuse[file]) peakWithoutReuse[file] = withoutReuse;
      if (need > peak[file]) peak[file] = need;
      if (demand) demand[index * live.length + file] = need;
      live[file] = withoutReuse - killed[file];
      killed[file] = defined[file] = 0;
    }
    for (let i = 0; i < defs.length; i++)
      if (isValue(defs[i]) && lastUse[defs[i]] === NEVER_USED) live[fileOf[defs[i]]]--;
  }
}

/** Measures how many registers of each file the function needs at once. */
export function measureDemand<D>(fn: MachineFunction<D>, liveness: Liveness): Demand {
  const meter = new DemandMeter(fn, liveness);
  for (const block of fn.blocks) meter.measure(block);
  return meter;
}
