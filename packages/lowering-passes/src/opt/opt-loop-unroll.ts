import { Builder, controlFlowGraph, definePass, features, phiSourceFrom, removeNode, sought } from '@tepui/nir';
import type { Block, ControlFlowGraph, Loop, NirFunction, Value, Variable } from '@tepui/nir';
import { Cloner, loopContains } from '@tepui/nir/unstable';
import { closeLoops } from '../shared/close-loops.js';
import { costOf } from '../shared/cost.js';
import { demotePhis, makingPhis, resolvePhis } from '../shared/phis.js';
import { promoteLocals } from '../shared/promote-locals.js';
import { findKnownExit, isCounted, type KnownExit } from '../shared/trip-count.js';
import { isIndirect, variablesWithVaryingStores } from '../shared/varying-stores.js';

const defaults = {
  maxTrips: 32,
  /** The most that the unrolled code may cost, in scalar instructions. */
  maxCost: 900,
};
type Limits = typeof defaults;

/** How far the limits stretch for a loop that indexes a local array, which can then live in registers. */
const indexingLimits = ({ maxTrips, maxCost }: Limits) => ({ maxTrips: maxTrips * 2, maxCost: maxCost * 4 });
const requestedLimits: Limits = { maxTrips: 1024, maxCost: 32768 };

/** Bounds the whole function: many loops that are each within their limits could still make it huge. */
const mostInstructions = 500_000;

/**
 * Unrolls completely, inner loops first. `findKnownExit` gives an `if` that leaves the loop after a known number of
 * trips. The body is copied once for each trip, with the header's phis bound to the values of the copy before, and with
 * that `if` replaced by the branch that stays. A last copy runs up to the `if` and takes the branch that leaves. So
 * `for (i = 0; i < 2; i++) f(i);` becomes `f(0); f(1);`.
 *
 * If the loop has other exits too, the copies are put in a loop that runs once, so that their breaks still have a
 * target.
 *
 * A loop around one that must stay a loop spends its time in there, so copies would only fill the instruction cache.
 * It is unrolled only on request, or to keep an array in registers.
 */
export const optLoopUnroll = definePass({
  name: 'opt-loop-unroll',
  summary: 'Unrolls loops whose number of trips is known.',
  defaults,
  looksFor: [sought.loops],
  introduces: [features.phis, features.vecs],
  run: (shader, limits, context) => makingPhis(shader, context, (fn) => unrollLoops(fn, limits)),
});

interface Plan {
  readonly loop: Loop;
  readonly exit: KnownExit;
  readonly hasOtherExits: boolean;
}

function unrollLoops(fn: NirFunction, limits: Limits): boolean {
  const graph = controlFlowGraph(fn);
  const plans: Plan[] = [];
  let size = fn.valueCount;
  let written: Set<Variable | null> | undefined;
  const isWritten = (variable: Variable | null) => (written ??= variablesWithVaryingStores(fn.shader)).has(variable);
  for (const { prev: loop } of graph.blocks) {
    const last = plans.at(-1);
    if (loop?.kind !== 'loop' || (last && loopContains(loop, last.loop.next))) continue;
    const exit = chooseExit(loop, graph, limits, isWritten);
    if (!exit) continue;
    const growth = Math.max(exit.trips - 1, 0) * sizeOf(loop, graph);
    if (growth > 0 && size + growth > mostInstructions) continue;
    size += growth;
    plans.push({ loop, exit, hasOtherExits: graph.predecessors[loop.next.index].length > 1 });
  }
  if (plans.length === 0) return false;

  const chosen = new Set(plans.map(({ loop }) => loop));
  closeLoops(fn, (loop) => chosen.has(loop));
  for (const { loop } of plans) demotePhis(loop.next);
  for (const plan of plans) unroll(new Builder(fn), plan);
  promoteLocals(fn);
  return true;
}

function sizeOf(loop: Loop, { blocks }: ControlFlowGraph): number {
  let size = 0;
  for (const block of blocks.slice(loop.body.first.index, loop.next.index)) {
    for (let instr = block.first; instr; instr = instr.next) size++;
  }
  return size;
}

function chooseExit(
  loop: Loop,
  { blocks, predecessors }: ControlFlowGraph,
  limits: Limits,
  isWritten: (variable: Variable | null) => boolean,
): KnownExit | undefined {
  const hasOneBackEdge = predecessors[loop.body.first.index].length === 2 && !loop.body.last.jump;
  if (loop.unroll === 'never' || !hasOneBackEdge) return undefined;
  const widest = loop.unroll === 'always' ? requestedLimits : indexingLimits(limits);
  const exit = findKnownExit(loop, widest.maxTrips);
  if (!exit) return undefined;

  let cost = 0;
  let hasLastingLoop = false;
  const indexed: (Variable | null)[] = [];
  for (const block of blocks.slice(loop.body.first.index, loop.next.index)) {
    if (block.next) cost++;
    hasLastingLoop ||= block.next?.kind === 'loop' && !isCounted(block.next);
    for (let instr = block.first; instr; instr = instr.next) {
      cost += costOf(instr);
      if (instr.op === 'array' && instr.data.mode === 'local' && isIndirect(instr)) indexed.push(instr.data.variable);
    }
  }
  if (exit.trips <= 1) return exit;
  const allowed = loop.unroll === 'always' || indexed.length > 0 ? widest : limits;
  if (exit.trips > allowed.maxTrips || exit.trips * cost > allowed.maxCost) return undefined;
  return !hasLastingLoop || loop.unroll === 'always' || indexed.some(isWritten) ? exit : undefined;
}

function unroll(b: Builder, { loop, exit, hasOtherExits }: Plan): void {
  resolvePhis(exit.test.next, exit.staying.last);
  exit.leaving.last.jump?.remove();
  const phis = loop.body.first.phis();
  const received = (from: Block) => phis.map((phi): Value => phiSourceFrom(phi, from) ?? phi);
  const repeated = received(loop.body.last);
  let current = received(loop.prev);

  b.atEnd(loop.prev);
  if (hasOtherExits) b.beginLoop();
  for (let trip = 0; trip <= exit.trips; trip++) {
    const cloner = new Cloner(b, true);
    phis.forEach((phi, i) => cloner.values.set(phi, current[i]));
    copyIteration(cloner, loop, exit, trip === exit.trips);
    current = repeated.map((value) => cloner.value(value));
  }
  if (hasOtherExits) b.jump('break');
  removeNode(loop);
}

function copyIteration(cloner: Cloner, loop: Loop, { test, leaving, staying }: KnownExit, isLast: boolean): void {
  for (let block: Block | undefined = loop.body.first; block; block = block.next?.next) {
    if (block.next !== test) {
      cloner.blockAndNode(block);
      continue;
    }
    for (let instr = block.first; instr; instr = instr.next) {
      if (instr.kind !== 'phi' || !cloner.values.has(instr)) cloner.values.set(instr, cloner.instr(instr));
    }
    cloner.list(isLast ? leaving : staying);
    if (isLast) break;
  }
  cloner.finish();
}
