import type { Block, If, NirFunction } from '../ir/control-flow.js';
import type { Instr, Value } from '../ir/instr.js';
import { nextBlock } from '../ir/walk.js';
import { defineAnalysis } from './cache.js';

/** What can use a value. An `If` uses its condition. */
export type User = Instr | If;

/** Who uses each value. A user is listed once for each source that names it. Newer values have no users. */
export class Uses {
  private readonly counts: number[];
  /** Linked lists in flat arrays: a value's last use, and for each use the one before, both plus one. */
  private readonly lastUse: number[];
  private readonly earlierUse: number[] = [];
  private readonly users: User[] = [];

  constructor(fn: NirFunction) {
    this.counts = new Array<number>(fn.valueCount).fill(0);
    this.lastUse = this.counts.slice();
    for (let block: Block | null = fn.body.first; block; block = nextBlock(block)) {
      for (let instr = block.first; instr; instr = instr.next) {
        for (let i = 0; i < instr.srcCount; i++) this.add(instr.src(i), instr);
      }
      if (block.next?.kind === 'if') this.add(block.next.condition, block.next);
    }
  }

  /** How many sources and conditions name the value. */
  count(value: Value): number {
    return value.id < this.counts.length ? this.counts[value.id] : 0;
  }

  /** In source order. */
  of(value: Value): User[] {
    const users: User[] = [];
    if (this.count(value) === 0) return users;
    for (let use = this.lastUse[value.id]; use > 0; use = this.earlierUse[use - 1]) users.push(this.users[use - 1]);
    return users.reverse();
  }

  private add({ id }: Value, user: User): void {
    this.counts[id]++;
    this.earlierUse.push(this.lastUse[id]);
    this.lastUse[id] = this.users.push(user);
  }
}

/** By id, how many sources and conditions name each value. Far cheaper than `uses`, and cached likewise. */
export const useCounts = defineAnalysis('instructions', (fn): readonly number[] => {
  const counts = new Array<number>(fn.valueCount).fill(0);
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
