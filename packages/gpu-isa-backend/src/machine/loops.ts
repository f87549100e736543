import { Cfg, type MachineFunction } from './ir.js';

/** A run of blocks, by index, that an edge of the linear graph leads back to the first of. */
export interface Loop {
  readonly first: number;
  readonly last: number;
  readonly parent: Loop | undefined;
}

/** For each block, the innermost loop around it. */
export function innermostLoops<D>({ blocks }: MachineFunction<D>): (Loop | undefined)[] {
  let loop: Loop | undefined;
  return blocks.map(({ index, predecessors }) => {
    while (loop && loop.last < index) loop = loop.parent;
    const latch = predecessors[Cfg.linear].reduce((last, other) => Math.max(last, other.index), -1);
    if (latch >= index) loop = { first: index, last: latch, parent: loop };
    return loop;
  });
}

/** The last block that can run on the way from block `from` to block `to`: a loop that starts between them may repeat. */
export function lastOnTheWay(loops: readonly (Loop | undefined)[], from: number, to: number): number {
  let last = to;
  for (let loop = loops[to]; loop && loop.first > from; loop = loop.parent) last = loop.last;
  return last;
}
