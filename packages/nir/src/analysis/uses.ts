import type { Block, If, NirFunction } from '../ir/control-flow.js';
import type { Instr, Value } from '../ir/instr.js';
import { nextBlock } from '../ir/walk.js';
import { defineAnalysis, zeros } from './cache.js';

/** What can use a value. An `If` uses its condition. */
export type User = Instr | If;

/**
 * Who uses each value. A user is listed once for each source that names it. A value that is built after the analysis
 * has no users here.
 */
export class Uses {
  private readonly counts: readonly number[];
  /** Each value's users lie together in `users`, and end here. */
  private readonly ends: number[];
  private readonly users: User[];

  constructor(fn: NirFunction) {
    this.counts = useCounts(fn);
    const ends = (this.ends = this.counts.slice());
    let total = 0;
    for (let id = 0; id < ends.length; id++) {
      ends[id] = total;
      total += this.counts[id];
    }
    const users = (this.users = new Array<User>(total));
    for (let block: Block | null = fn.body.first; block; block = nextBlock(block)) {
      for (let instr = block.first; instr; instr = instr.next) {
        for (let i = 0; i < instr.srcCount; i++) users[ends[instr.src(i).id]++] = instr;
      }
      if (block.next?.kind === 'if') users[ends[block.next.condition.id]++] = block.next;
    }
  }

  /** How many sources and conditions name the value. */
  count(value: Value): number {
    return value.id < this.counts.length ? this.counts[value.id] : 0;
  }

  /** One of `of`, for a hot path. @internal */
  at(value: Value, index: number): User {
    return this.users[this.ends[value.id] - this.counts[value.id] + index];
  }

  /** In source order. */
  of(value: Value): User[] {
    const count = this.count(value);
    return count === 0 ? [] : this.users.slice(this.ends[value.id] - count, this.ends[value.id]);
  }
}

/** By id, how many sources and conditions name each value. Far cheaper than `uses`, and cached likewise. */
export const useCounts = defineAnalysis('instructions', (fn): readonly number[] => {
  const counts = zeros(fn.valueCount);
  for (let block: Block | null = fn.body.first; block; block = nextBlock(block)) {
    for (let instr = block.first; instr; instr = instr.next) {
      for (let i = 0; i < instr.srcCount; i++) counts[instr.src(i).id]++;
    }
    if (block.next?.kind === 'if') counts[block.next.condition.id]++;
  }
  return counts;
});

/** The users of each of a function's values, cached until its instructions change. */
export const uses = defineAnalysis('instructions', (fn) => new Uses(fn));
