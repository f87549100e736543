/** For the passes that insert waits: carries what is still in flight along every path through the code. */
import type { Arena } from '../../machine/arena.js';
import type { Instruction } from '../isa/index.js';
import { successors, type Code } from './code.js';

/** How long ago each thing happened that still matters. Where paths meet, the more recent counts. */
export type Pending = ReadonlyMap<number, number>;

export interface Walker {
  /** Returns the block with what it needs inserted. It may be run on a block again, with more pending. */
  run(block: readonly Instruction[], entry: Pending | undefined): Instruction[];
  /** What the last run left. */
  pending(): Pending | undefined;
}

export function rewriteAlongPaths(code: Code, walker: Walker, arena: Arena): void {
  const entries = code.map((): Pending | undefined => undefined);
  const results = code.slice();
  const stale = arena.table(code.length, 1);
  for (let index = 0; index < code.length; index++) {
    if (!stale[index]) continue;
    stale[index] = 0;
    results[index] = walker.run(code[index], entries[index]);
    const following = successors(code, index);
    const exit = following.length > 0 ? walker.pending() : undefined;
    let resume = index + 1;
    for (const next of following) {
      const known = entries[next];
      if (!exit || (entries[next] = known ? joined(known, exit) : exit) === known) continue;
      stale[next] = 1;
      resume = Math.min(resume, next);
    }
    index = resume - 1;
  }
  results.forEach((block, index) => (code[index] = block));
}

/** It is `known` itself if the other path adds nothing. */
function joined(known: Pending, other: Pending): Pending {
  let both: Map<number, number> | undefined;
  if (other !== known) {
    other.forEach((age, key) => {
      if (age < (known.get(key) ?? Infinity)) (both ??= new Map(known)).set(key, age);
    });
  }
  return both ?? known;
}
