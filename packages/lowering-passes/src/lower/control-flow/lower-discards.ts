import { numericType } from '@tepui/core';
import { blocksOf, Builder, definePass, divergence, features, intrinsics } from '@tepui/nir';
import { discardedIterationLimit, discardsBeforeQuadReads, readsQuad } from '@tepui/nir';
import type { Block, CfList, If, Instr, Loop, NirFunction } from '@tepui/nir';
import { optDce } from '../../opt/opt-dce.js';
import { lowerVarsToSsa } from '../variables/lower-vars-to-ssa.js';

/**
 * A discarded lane must run on as a helper if a derivative follows, so its `terminate` becomes a `demote`. It might then
 * never leave a loop. So it is terminated before the loops that follow the last derivative, and the others give up on
 * it in the end.
 */
export const lowerDiscards = definePass({
  name: 'lower-discards',
  summary: 'Keeps discarded lanes for the derivatives that follow, and stops them from holding a loop for ever.',
  /**
   * With `waves`, the target has `vote_all`, and stops the quads that a `demote` outside control flow empties. Only the
   * iterations that no live lane takes part in then count against a discarded one.
   */
  defaults: { waves: false },
  looksFor: [intrinsics.terminate, intrinsics.terminate_if],
  rejects: [features.calls, features.returns],
  introduces: [features.phis, features.vecs],
  run(shader, { waves }, context) {
    const discards = discardsBeforeQuadReads(shader);
    if (discards.size === 0) return false;
    const b = new Builder(shader.entry);
    const dangers = findDangers(shader.entry, discards, waves);
    if (dangers.loops.length > 0 || dangers.end) {
      guard(b, discards, dangers, waves);
      for (const pass of [lowerVarsToSsa, optDce]) pass().run([shader], context);
    }
    for (const discard of discards) {
      b.before(discard).intrinsic(discard.srcCount > 0 ? intrinsics.demote_if : intrinsics.demote, discard.sources());
      discard.remove();
    }
    return true;
  },
});

/** Where discarded lanes could stay for ever. */
interface Dangers {
  /** The loops that they must enter, since a derivative may still follow. */
  readonly loops: readonly Loop[];
  /** The block of the function's own list that is the last before any later loop. */
  readonly end: Block | undefined;
}

function findDangers(fn: NirFunction, discards: ReadonlySet<Instr>, waves: boolean): Dangers {
  const loops: Loop[] = [];
  let needed = 0;
  let end: Block | undefined;
  let hasDiscarded = false;
  /** Whether a wave may be running with no live lane. If not, a loop that all its lanes go through together is safe. */
  let mayBeAlone = false;
  for (let block: Block | undefined = fn.body.first; block; block = block.next?.next) {
    const node = block.next;
    const own = instrsOf(block);
    const nested = node ? listsOf(node).flatMap(blocksOf).flatMap(instrsOf) : [];
    if (own.some(readsQuad)) [needed, end] = [loops.length, undefined];
    mayBeAlone ||= nested.some((instr) => discards.has(instr));
    hasDiscarded ||= mayBeAlone || own.some((instr) => discards.has(instr));
    if (!node || !hasDiscarded) continue;
    for (const { loop, isUniform } of loopsIn(fn, node, waves && !mayBeAlone)) {
      if (!isUniform) loops.push(loop);
      end ??= block;
    }
    if (nested.some(readsQuad)) [needed, end] = [loops.length, undefined];
  }
  return { loops: loops.slice(0, needed), end: loops.length > needed ? end : undefined };
}

const listsOf = (node: If | Loop): CfList[] => (node.kind === 'if' ? [node.thenList, node.elseList] : [node.body]);

function instrsOf(block: Block): Instr[] {
  const instrs: Instr[] = [];
  for (let instr = block.first; instr; instr = instr.next) instrs.push(instr);
  return instrs;
}

/** A loop is uniform if all of the wave's lanes enter it together, and leave it together. */
function loopsIn(fn: NirFunction, node: If | Loop, isEnteredByAll: boolean): { loop: Loop; isUniform: boolean }[] {
  const isUniform = isEnteredByAll && !splitsLanes(fn, node);
  const found = node.kind === 'loop' ? [{ loop: node, isUniform }] : [];
  for (const list of listsOf(node)) {
    for (let inner = list.first.next; inner; inner = inner.next.next) found.push(...loopsIn(fn, inner, isUniform));
  }
  return found;
}

function splitsLanes(fn: NirFunction, node: If | Loop): boolean {
  const lanes = divergence(fn);
  if (node.kind === 'if') return lanes.isDivergentIf(node);
  return lanes.hasDivergentBreak(node) || lanes.hasDivergentContinue(node);
}

function guard(b: Builder, discards: ReadonlySet<Instr>, { loops, end }: Dangers, waves: boolean): void {
  const discarded = b.local('discarded', numericType('bool'));
  const iterations = b.local('iterations', numericType('uint'));
  b.atStart(b.fn.body.first).storeVar(discarded, b.bool(false));
  b.storeVar(iterations, b.int(0));
  for (const discard of discards) {
    b.before(discard);
    b.storeVar(discarded, discard.srcCount > 0 ? b.ior(b.loadVar(discarded), discard.src(0)) : b.bool(true));
  }
  for (const loop of loops) {
    const isDiscarded = b.atStart(loop.body.first).loadVar(discarded);
    const counts = waves ? b.intrinsic(intrinsics.vote_all, [isDiscarded]) : isDiscarded;
    const count = b.iadd(b.loadVar(iterations), b.b2i32(counts));
    b.storeVar(iterations, count);
    b.intrinsic(intrinsics.terminate_if, [b.ult(b.int(discardedIterationLimit), count)]);
  }
  if (end) b.atEnd(end).intrinsic(intrinsics.terminate_if, [b.loadVar(discarded)]);
}
