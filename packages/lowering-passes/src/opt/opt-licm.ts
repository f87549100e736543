import { controlFlowGraph, definePass, eachFunction, sought } from '@tepui/nir';
import type { Block, Instr, Loop, NirFunction } from '@tepui/nir';
import { insertInstr, loopContains } from '@tepui/nir/unstable';
import { speculationIn } from '../shared/speculation.js';

/**
 * Hoists only from the top level of a loop's body, since that code runs in nearly every iteration. Each value that
 * moves out holds a register throughout the loop, so `maxValues` bounds the channels that leave one loop.
 */
export const optLicm = definePass({
  name: 'opt-licm',
  summary: 'Moves loop-invariant instructions out of their loops.',
  defaults: { maxValues: 24 },
  looksFor: [sought.loops],
  run: (shader, { maxValues }) => eachFunction(shader, (fn) => hoistInvariants(fn, maxValues)),
});

function hoistInvariants(fn: NirFunction, maxValues: number): boolean {
  const { version } = fn;
  const isSpeculatable = speculationIn(fn);
  // Inner loops end first, so what leaves one can go on to leave the next.
  for (const { prev } of controlFlowGraph(fn).blocks)
    if (prev?.kind === 'loop') hoistFrom(prev, maxValues, isSpeculatable);
  return fn.version !== version;
}

function hoistFrom(loop: Loop, maxValues: number, isSpeculatable: (instr: Instr) => boolean): void {
  let budget = maxValues;
  for (let block: Block | undefined = loop.body.first; block; block = block.next?.next) {
    for (let instr = block.first, next; instr; instr = next) {
      next = instr.next;
      if (!isInvariant(instr, loop) || !isSpeculatable(instr)) continue;
      if (instr.srcCount > 0 && (budget -= instr.components) < 0) return;
      insertInstr(instr, loop.prev, null);
    }
  }
}

function isInvariant(instr: Instr, loop: Loop): boolean {
  for (let i = 0; i < instr.srcCount; i++) if (loopContains(loop, instr.src(i).block)) return false;
  return true;
}
