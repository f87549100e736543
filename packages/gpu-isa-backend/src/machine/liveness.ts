import { isValue, type MachineBlock, type MachineFunction } from './ir.js';
import { tight } from './lists.js';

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
    for (const { defs } of block.instrs) {
      for (let i = 0; i < defs.length; i++)
        if (isValue(defs[i]) && defBlock[defs[i]] < 0) defBlock[defs[i]] = block.index;
    }
  }
  return defBlock;
}

const noValues: number[] = [];

/**
 * An immutable set, built in ascending order. Equal sets are one object, provided that each value is added to all of its
 * sets before the next is to any. Neighbouring blocks mostly have the same live values, and so share one list.
 */
class ValueSet {
  private extended: ValueSet | undefined = undefined;
  private listed: number[] | undefined = undefined;

  constructor(
    private readonly rest: ValueSet | undefined,
    readonly last: number,
  ) {}

  with(value: number): ValueSet {
    return this.extended?.last === value ? this.extended : (this.extended = new ValueSet(this, value));
  }

  list(): number[] {
    return (this.listed ??= ValueSet.valuesOf(this));
  }

  private static valuesOf(whole: ValueSet): number[] {
    const values: number[] = [];
    for (let set = whole; set.rest !== undefined; set = set.rest) values.push(set.last);
    return tight(values.reverse());
  }
}

/** Walks back from each use to the definition, so the time is proportional to the size of the answer. */
export function computeLiveness<D>(fn: MachineFunction<D>): Liveness {
  const { blocks } = fn;
  if (blocks.length === 1 && blocks[0].phis.length === 0) return { liveIn: [noValues], liveOut: [noValues] };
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
    for (const { uses } of block.instrs) {
      for (let i = 0; i < uses.length; i++)
        if (isValue(uses[i]) && defBlock[uses[i]] !== block.index) addSeed(uses[i], 2 * block.index);
    }
  }

  const liveAt = new Array<ValueSet>(2 * blocks.length).fill(new ValueSet(undefined, -1));
  const work: number[] = [];
  for (let value = 0; value < firstSeed.length; value++) {
    if (firstSeed[value] < 0) continue;
    const cfg = fn.cfgOf(value);
    const start = 2 * defBlock[value];
    for (let seed = firstSeed[value]; seed >= 0; seed = seeds[seed + 1]) work.push(seeds[seed]);
    for (let next = work.pop(); next !== undefined; next = work.pop()) {
      // It goes on through each block's first predecessor, and leaves the others for later.
      for (let place = next; place > start && liveAt[place].last !== value;) {
        liveAt[place] = liveAt[place].with(value);
        if (place & 1) place--;
        else {
          const predecessors = blocks[place >> 1].predecessors[cfg];
          if (predecessors.length === 0) break;
          for (let i = 1; i < predecessors.length; i++) work.push(2 * predecessors[i].index + 1);
          place = 2 * predecessors[0].index + 1;
        }
      }
    }
  }
  const liveIn: number[][] = [];
  const liveOut: number[][] = [];
  for (let place = 0; place < liveAt.length; place++) (place & 1 ? liveOut : liveIn).push(liveAt[place].list());
  return { liveIn, liveOut };
}

export const NEVER_USED = -1;
const LIVE_OUT = 0x7fffffff;

/** Where each value of one block is last used. */
export class LastUses {
  /** For each value that the block touches: an index in its instructions, `NEVER_USED` or `LIVE_OUT`. */
  readonly table: Int32Array;
  private markedBlock = -1;

  constructor(
    fn: MachineFunction<unknown>,
    private readonly liveness: Liveness,
  ) {
    this.table = fn.arena.table(fn.valueCount);
  }

  /** Makes the table that of `block`, unless it is already. */
  mark({ index, phis, instrs }: MachineBlock<unknown>): Int32Array {
    const { table } = this;
    if (index === this.markedBlock) return table;
    this.markedBlock = index;
    for (const phi of phis) table[phi.defs[0]] = NEVER_USED;
    for (let i = 0; i < instrs.length; i++) {
      const { defs, uses } = instrs[i];
      for (let u = 0; u < uses.length; u++) if (isValue(uses[u])) table[uses[u]] = i;
      for (let d = 0; d < defs.length; d++) if (isValue(defs[d])) table[defs[d]] = NEVER_USED;
    }
    for (const value of this.liveness.liveOut[index]) table[value] = LIVE_OUT;
    return table;
  }
}
