import { numericType } from '@tepui/core';
import { Builder, controlFlowGraph, definePass, eachFunction, features } from '@tepui/nir';
import type { Block, Loop, NirFunction } from '@tepui/nir';
import { repairPhis, wrapInLoop } from '@tepui/nir/unstable';
import { closeLoops } from '../../shared/close-loops.js';

/**
 * Gives each function one exit, as inlining and most hardware need. The body becomes a loop that runs once, and a
 * return a `break` out of it; `opt-loop-jumps` later makes plain branches of that.
 */
export const lowerReturns = definePass({
  name: 'lower-returns',
  summary: 'Replaces returns by structured control flow.',
  looksFor: ['return'],
  removes: [features.returns],
  run: (shader) => eachFunction(shader, lowerFunction),
});

function lowerFunction(fn: NirFunction): boolean {
  const { version } = fn;
  if (fn.body.last.jump?.op === 'return') fn.body.last.jump.remove();
  const returning = controlFlowGraph(fn).blocks.filter((block) => block.jump?.op === 'return');
  if (returning.length === 0) return fn.version !== version;

  const b = new Builder(fn);
  leaveLoopsByFlag(b, returning);
  b.atEnd(fn.body.last).jump('break');
  wrapInLoop(fn.body);
  repairPhis(fn);
  return true;
}

/** Makes each return a `break`. One that lies in loops sets a flag, which is tested after each of them. */
function leaveLoopsByFlag(b: Builder, returning: readonly Block[]): void {
  const { loops } = controlFlowGraph(b.fn);
  const left = new Set<Loop>();
  for (const block of returning) {
    for (let loop = loops[block.index]; loop && !left.has(loop); loop = loops[loop.prev.index]) left.add(loop);
  }
  const flag = left.size > 0 ? b.local('returned', numericType('bool')) : undefined;
  if (flag) {
    // The new breaks may bypass the definitions of values that are used after the loop, so those need exit phis.
    closeLoops(b.fn, (loop) => left.has(loop));
    b.atStart(b.fn.body.first).storeVar(flag, b.bool(false));
  }
  for (const block of returning) {
    block.jump?.remove();
    b.atEnd(block);
    if (flag && loops[block.index]) b.storeVar(flag, b.bool(true));
    b.jump('break');
  }
  if (flag) for (const loop of left) b.ifThen(b.atStart(loop.next).loadVar(flag), () => b.jump('break'));
}
