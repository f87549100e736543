import { Builder, controlFlowGraph, definePass, eachFunction, phiBlock, phiSourceFrom, sought } from '@tepui/nir';
import type { Block, Instr, Loop } from '@tepui/nir';
import { Cloner } from '@tepui/nir/unstable';
import { costOf } from '../shared/cost.js';
import { findKnownExit } from '../shared/trip-count.js';

const defaults = {
  /** The most copies of the body that a loop gets. */
  maxFactor: 4,
  /** The most that they may cost together, in scalar instructions. */
  maxCost: 48,
};

/** A loop is not followed for more trips than this to find its end. */
const maxTrips = 1024;

/**
 * For the short loops that read memory, and have too many trips to unroll completely: the loads of several trips can
 * then be merged, or be in flight together. The factor divides the number of trips, so the copies need no test. Run it
 * once, between two rounds of `optimize`.
 */
export const optPartialUnroll = definePass({
  name: 'opt-partial-unroll',
  summary: 'Repeats the body of a short loop that reads memory, if its number of trips is known.',
  defaults,
  looksFor: [sought.loops],
  run: (shader, limits) =>
    eachFunction(shader, (fn) => {
      const { version } = fn;
      const loops = controlFlowGraph(fn).blocks.flatMap(({ prev }) => (prev?.kind === 'loop' ? prev : []));
      for (const loop of loops) unroll(new Builder(fn), loop, limits);
      return fn.version !== version;
    }),
});

function instrsOf(block: Block): Instr[] {
  const instrs: Instr[] = [];
  for (let instr = block.firstAfterPhis(); instr; instr = instr.next) instrs.push(instr);
  return instrs;
}

const isLoad = (instr: Instr): boolean =>
  instr.kind === 'tex' || (instr.kind === 'intrinsic' && instr.op.memory?.action === 'read');

/** The body must be two blocks, with the way out between them. */
function unroll(b: Builder, loop: Loop, { maxFactor, maxCost }: typeof defaults): void {
  const { first, last } = loop.body;
  if (loop.unroll === 'never' || first.next?.next !== last || last.jump || last.first?.kind === 'phi') return;
  const body = [...instrsOf(first), ...instrsOf(last)];
  let factor = Math.min(maxFactor, Math.floor(maxCost / body.reduce((sum, instr) => sum + costOf(instr), 1)));
  const exit = factor > 1 && body.some(isLoad) ? findKnownExit(loop, maxTrips) : undefined;
  if (!exit?.staying.isEmpty() || exit.leaving.first !== exit.leaving.last || exit.trips === 0) return;
  while (exit.trips % factor !== 0) factor--;
  if (factor === 1) return;

  const phis = first.phis();
  const repeated = phis.map((phi) => phiSourceFrom(phi, last) ?? phi);
  let current = repeated;
  for (let copy = 1; copy < factor; copy++) {
    const cloner = new Cloner(b.atEnd(last), true);
    phis.forEach((phi, i) => cloner.values.set(phi, current[i]));
    for (const instr of body) cloner.values.set(instr, cloner.instr(instr));
    current = repeated.map((value) => cloner.value(value));
  }
  phis.forEach((phi, i) => {
    for (let source = 0; source < phi.srcCount; source++)
      if (phiBlock(phi, source) === last) phi.setSrc(source, current[i]);
  });
}
