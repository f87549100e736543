import { definePass, features, type NirFunction, type Shader } from '@tepui/nir';
import { removeDeadCode } from '../shared/dead-code.js';
import { callsIn, inlineCalls, inlinedSizes, writtenSize } from '../shared/inliner.js';
import { makingPhis } from '../shared/phis.js';
import { promoteLocals } from '../shared/promote-locals.js';
import { removeDeadBranches } from './opt-dead-cf.js';
import { removePhis } from './opt-remove-phis.js';
import { Simplifier } from './simplify/simplifier.js';

/** Each round settles the branches that the last one's decided. What is left waits until after inlining. */
const mostRounds = 4;

/**
 * A function that switches on a specialization constant may be large as written, and small once that is folded. If it
 * is called from many places, folding it first saves making every case in each of them. Callees go before their
 * callers, so that a function which returns a constant decides the branches of those that ask it.
 */
export const optCallees = definePass({
  name: 'opt-callees',
  summary: 'Folds the functions that are called several times, where inlining would copy much code.',
  defaults: {
    /** How many instructions inlining must add for this to be worth the time. */
    minGrowth: 5000,
  },
  looksFor: ['call'],
  rejects: [features.returns, features.initializers],
  introduces: [features.phis, features.vecs],
  run(shader, { minGrowth }, context) {
    const written = writtenSize(shader);
    const sizes = inlinedSizes(shader.entry, written);
    if ((sizes.get(shader.entry) ?? 0) - written < minGrowth) return false;
    const repeated = calledSeveralTimes(shader);
    const changed = new Set<NirFunction>();
    for (const fn of sizes.keys()) if (repeated.has(fn) && fold(fn)) changed.add(fn);
    return makingPhis(shader, context, (fn) => changed.has(fn));
  },
});

function calledSeveralTimes({ functions }: Shader): Set<NirFunction> {
  const [called, repeated] = [new Set<NirFunction>(), new Set<NirFunction>()];
  for (const { data: callee } of functions.flatMap(callsIn)) (called.has(callee) ? repeated : called).add(callee);
  return repeated;
}

function fold(fn: NirFunction): boolean {
  const { version } = fn;
  inlineCalls(fn);
  promoteLocals(fn);
  for (let round = 0; round < mostRounds; round++) {
    removePhis(fn);
    new Simplifier(fn, { copies: true, folding: true }).walk();
    if (!removeDeadBranches(fn)) break;
  }
  removeDeadCode(fn);
  return fn.version !== version;
}
