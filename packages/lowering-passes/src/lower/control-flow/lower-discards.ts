import { numericType } from '@tepui/core';
import {
  blocksOf,
  Builder,
  definePass,
  discardedIterationLimit,
  divergence,
  effectOf,
  features,
  intrinsics,
  memorySpaceOf,
} from '@tepui/nir';
import type { Block, CfList, If, Instr, Loop, MemorySpace, NirFunction, Variable } from '@tepui/nir';
import { Cloner, discardsBeforeQuadReads, readsQuad } from '@tepui/nir/unstable';
import { needs } from '../../needs.js';
import { optDce } from '../../opt/opt-dce.js';
import { lowerVarsToSsa } from '../variables/lower-vars-to-ssa.js';

/**
 * A discarded lane must run on as a helper if a derivative follows, so its `terminate` becomes a `demote`. The lane
 * might then never leave a loop, such as `while (true) { if (done) discard; }`. So discarded lanes are terminated
 * before the loops that follow the last derivative. Any earlier loop counts its iterations, and terminates them at
 * `discardedIterationLimit`.
 */
export const lowerDiscards = definePass({
  name: 'lower-discards',
  summary: 'Keeps discarded lanes for the derivatives that follow, and stops them from holding a loop for ever.',
  defaults: {
    /**
     * The target has `vote_all`, and stops the quads that a `demote` outside control flow empties. Only the iterations
     * that no live lane takes part in then count against a discarded one.
     */
    waves: false,
    /** Without `demote`, a discarded lane skips its writes to memory, and is terminated after the last derivative. */
    demote: true,
  },
  looksFor: [intrinsics.terminate, intrinsics.terminate_if],
  rejects: [features.calls, features.returns],
  removes: [needs.derivativesAfterDiscard],
  introduces: [features.phis, features.vecs],
  run(shader, { waves, demote }, context) {
    const discards = discardsBeforeQuadReads(shader);
    if (discards.size === 0) return false;
    const b = new Builder(shader.entry);
    const dangers = findDangers(shader.entry, discards, waves);
    const needsFlag = !demote || dangers.loops.length > 0 || dangers.end;
    if (needsFlag) {
      const discarded = guard(b, discards, dangers.loops, waves);
      if (!demote) postponeTermination(b, discards, discarded);
      else if (dangers.end) b.atEnd(dangers.end).intrinsic(intrinsics.terminate_if, [b.loadVar(discarded)]);
    }
    for (const discard of discards) {
      const demotion = discard.srcCount > 0 ? intrinsics.demote_if : intrinsics.demote;
      if (demote) b.before(discard).intrinsic(demotion, discard.sources());
      discard.remove();
    }
    if (needsFlag) for (const pass of [lowerVarsToSsa, optDce]) pass().run([shader], context);
    return true;
  },
});

/** Where discarded lanes could stay for ever. */
interface Dangers {
  /** The loops that they must enter, since a derivative may still follow. */
  readonly loops: readonly Loop[];
  /** Where to terminate them: the top-level block before the first loop that follows the last derivative. */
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

/** Bounds the loops for discarded lanes. Returns the variable that says whether a lane is one. */
function guard(b: Builder, discards: ReadonlySet<Instr>, loops: readonly Loop[], waves: boolean): Variable {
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
  return discarded;
}

const visibleMemory: readonly (MemorySpace | undefined)[] = ['ssbo', 'global', 'image', 'counter'];
const mayDoAnything: readonly unknown[] = [
  intrinsics.debug_printf,
  intrinsics.spirv_instruction,
  intrinsics.spirv_value,
];

function isVisibleWrite(instr: Instr): boolean {
  if (instr.kind !== 'intrinsic') return false;
  if (mayDoAnything.includes(instr.op)) return effectOf(instr) === 'writes';
  return instr.op.memory?.action !== 'read' && visibleMemory.includes(memorySpaceOf(instr));
}

/** Does what `demote` would by plain control flow. Outputs need no care, since termination drops them. */
function postponeTermination(b: Builder, discards: ReadonlySet<Instr>, discarded: Variable): void {
  // The function's own instructions and nodes, each with all that it holds. A loop may write before it discards.
  const parts: { readonly part: Instr | If | Loop; readonly instrs: readonly Instr[] }[] = [];
  for (let block: Block | undefined = b.fn.body.first; block; block = block.next?.next) {
    for (const part of instrsOf(block)) parts.push({ part, instrs: [part] });
    if (block.next) parts.push({ part: block.next, instrs: listsOf(block.next).flatMap(blocksOf).flatMap(instrsOf) });
  }
  const first = parts.findIndex(({ instrs }) => instrs.some((instr) => discards.has(instr)));
  const last = parts.findLastIndex(({ instrs }) => instrs.some(readsQuad));
  const { part } = parts[last];
  if (part.kind === 'if' || part.kind === 'loop') b.end(part);
  else b.after(part);
  b.intrinsic(intrinsics.terminate_if, [b.loadVar(discarded)]);

  for (const write of parts.slice(first, last + 1).flatMap(({ instrs }) => instrs.filter(isVisibleWrite))) {
    const skipped = write.components > 0 && b.before(write).undef(write.components, write.bitSize);
    const node = b.before(write).beginIf(b.inot(b.loadVar(discarded)));
    const guarded = new Cloner(b).instr(write);
    if (skipped) write.replaceWith(b.ifPhi(node, guarded, skipped));
    else write.remove();
  }
}
