/** How many registers a function needs at once. */
import { Effect, isValue, type MachineBlock, type MachineFunction, type MachineInstr } from './ir.js';
import { packed } from './lists.js';
import type { Liveness } from './liveness.js';

/** For each register file, the most registers that are needed at once. */
export interface Demand {
  readonly peak: readonly number[];
  /** If no result could take the register of an operand. */
  readonly peakWithoutReuse: readonly number[];
}

/**
 * How much demand a file can meet. It cannot always be packed without gaps: aligning a tuple can leave one, and so can a
 * range, at each end of the registers that are reserved.
 */
export function capacity<D>(fn: MachineFunction<D>, file: number): number {
  const { count, reserved, maxAlignment } = fn.files[file];
  return count - reserved.length - Number(maxAlignment > 1) - 2 * ((fn.widestRange[file] ?? 1) - 1);
}

/** Counts the registers that each instruction needs, from a block's end to its start. Its peaks are of the blocks so far. */
export class DemandMeter<D> implements Demand {
  readonly peak: number[];
  readonly peakWithoutReuse: number[];
  /** For each value, the index of the last block in which it was found live. */
  private readonly liveInBlock: Int32Array;
  private readonly live: number[];

  constructor(
    private readonly fn: MachineFunction<D>,
    private readonly liveness: Liveness,
  ) {
    this.liveInBlock = fn.arena.table(fn.valueCount, -1);
    this.peak = packed(fn.files.map(() => 0));
    this.peakWithoutReuse = this.peak.slice();
    this.live = this.peak.slice();
  }

  /**
   * Measures a block that has not been measured before.
   * @param demand A table of zeros, which receives the need of instruction `i` in file `f`, at `i * files.length + f`.
   */
  measure({ index, instrs, phis }: MachineBlock<D>, demand?: Int32Array): void {
    const { live, liveInBlock, peak, peakWithoutReuse } = this;
    const { fileOf, widthOf } = this.fn;
    for (let file = 0; file < live.length; file++) live[file] = 0;
    for (const value of this.liveness.liveOut[index]) {
      liveInBlock[value] = index;
      live[fileOf[value]] += widthOf[value];
    }
    for (let i = instrs.length - 1; i >= 0; i--) this.stepBack(instrs[i], index, demand, i * live.length);
    for (const { defs } of phis) if (liveInBlock[defs[0]] !== index) live[fileOf[defs[0]]] += widthOf[defs[0]];
    for (let file = 0; file < live.length; file++) {
      peak[file] = Math.max(peak[file], live[file]);
      peakWithoutReuse[file] = Math.max(peakWithoutReuse[file], peak[file]);
    }
  }

  /**
   * An instruction needs the more of what is live before it, and what is live after it with all its results. If they
   * cannot reuse the registers of its operands, it needs both at once. On the way back only a result lowers the count, so
   * the peaks are noted there.
   */
  private stepBack(
    { defs, uses, effects }: MachineInstr<D>,
    block: number,
    demand: Int32Array | undefined,
    at: number,
  ): void {
    const { liveInBlock, live, peak, peakWithoutReuse } = this;
    const { fileOf, widthOf } = this.fn;
    const isEarly = (effects & Effect.earlyClobber) !== 0;
    for (let i = 0; i < defs.length; i++) {
      const def = defs[i];
      if (!isValue(def)) continue;
      const file = fileOf[def];
      const need = liveInBlock[def] === block ? live[file] : (live[file] += widthOf[def]);
      if (need > peak[file]) peak[file] = need;
      if (demand !== undefined) demand[at + file] = need;
    }
    for (let i = 0; i < uses.length; i++) {
      const use = uses[i];
      if (!isValue(use) || liveInBlock[use] === block) continue;
      liveInBlock[use] = block;
      live[fileOf[use]] += widthOf[use];
    }
    if (isEarly) for (let file = 0; file < live.length; file++) peak[file] = Math.max(peak[file], live[file]);
    if (isEarly && demand !== undefined) demand.set(live, at);
    for (let i = 0; i < defs.length; i++) {
      const def = defs[i];
      if (!isValue(def)) continue;
      const file = fileOf[def];
      const both = live[file];
      if (both > peakWithoutReuse[file]) peakWithoutReuse[file] = both;
      live[file] = both - widthOf[def];
    }
    if (demand === undefined) return;
    for (let file = 0; file < live.length; file++) if (live[file] > demand[at + file]) demand[at + file] = live[file];
  }
}

/** Measures how many registers of each file the function needs at once. */
export function measureDemand<D>(fn: MachineFunction<D>, liveness: Liveness): Demand {
  const meter = new DemandMeter(fn, liveness);
  for (const block of fn.blocks) meter.measure(block);
  return meter;
}
