/**
 * What follows a discard. The specifications leave derivatives undefined after one, but shaders rely on them. So a lane
 * that is discarded runs on as a helper, which writes nothing, while its neighbours may still need its values.
 */
import { intrinsics } from '../ops/intrinsics.js';
import type { Block, CfList, NirFunction } from './control-flow.js';
import { hoistBranch } from './edit.js';
import type { Instr } from './instr.js';
import { isConvergent } from './query.js';
import type { Shader } from './shader.js';
import { blocksOf, someInstr } from './walk.js';

/**
 * A discarded lane that runs on may never leave a loop such as `while (true) { if (done) discard; }`. So it is stopped
 * once loops have gone round this many times for discarded lanes alone.
 */
export const discardedIterationLimit = 256;

const { barrier, vote_any, vote_all, vote_ieq, vote_feq, elect, ballot, read_first_invocation } = intrinsics;
// prettier-ignore
const amongActiveLanes = new Set<unknown>([
  barrier, vote_any, vote_all, vote_ieq, vote_feq, elect, ballot, read_first_invocation,
  intrinsics.reduce, intrinsics.inclusive_scan, intrinsics.exclusive_scan, intrinsics.spirv_instruction, intrinsics.spirv_value,
]);

/** Whether it may read the other lanes of a quad, as a derivative does, and a sample at an implicit level. */
export function readsQuad(instr: Instr): boolean {
  return isConvergent(instr) && !amongActiveLanes.has(instr.op);
}

const isTermination = ({ op }: Instr): boolean => op === intrinsics.terminate || op === intrinsics.terminate_if;

/** The terminations that a read of a quad may follow: later in the code, callees included, or in the same loop. */
export function discardsBeforeQuadReads(shader: Shader): Set<Instr> {
  if (shader.stage !== 'fragment' || !someInstr(shader, isTermination)) return new Set();
  const discards: Instr[] = [];
  const callers = new Set<NirFunction>();
  let reads = 0;
  let followed = 0;
  const visit = (list: CfList): void => {
    for (let block: Block | undefined = list.first; block; block = block.next?.next) {
      for (let instr = block.first; instr; instr = instr.next) {
        if (isTermination(instr)) discards.push(instr);
        else if (readsQuad(instr)) [reads, followed] = [reads + 1, discards.length];
        else if (instr.kind === 'call' && !callers.has(instr.data)) {
          callers.add(instr.data);
          visit(instr.data.body);
          callers.delete(instr.data);
        }
      }
      const node = block.next;
      if (node?.kind === 'if') [node.thenList, node.elseList].forEach(visit);
      else if (node) {
        const readsBefore = reads;
        visit(node.body);
        if (reads > readsBefore) followed = discards.length;
      }
    }
  };
  visit(shader.entry.body);
  return new Set(discards.slice(0, followed));
}

function alwaysDiscards(list: CfList): boolean {
  for (let block = list.first; ; block = block.next.next) {
    for (let instr = block.first; instr; instr = instr.next) if (instr.op === intrinsics.terminate) return true;
    if (!block.next) return false;
  }
}

/**
 * Keeps discarded lanes with their neighbours. In `if (c) discard; else x`, and in `if (c) { discard; return; } x`, they
 * would never reach `x`; both become `if (c) discard; x`. It is for a front end's output, in which no
 * phi depends on such a branch.
 */
export function rejoinDiscardedLanes(shader: Shader): void {
  const discards = shader.functions.some(({ census }) => census.has(intrinsics.terminate));
  if (shader.stage !== 'fragment' || !discards || !someInstr(shader, readsQuad)) return;
  for (const fn of shader.functions) {
    // From the last, so that an `if` comes after those that it holds.
    for (const { next: node } of blocksOf(fn.body).toReversed()) {
      if (node?.kind !== 'if') continue;
      const discarding = [node.thenList, node.elseList].find(alwaysDiscards);
      if (!discarding) continue;
      discarding.last.jump?.remove();
      const other = discarding === node.thenList ? node.elseList : node.thenList;
      if (!other.isEmpty()) hoistBranch(node, other);
    }
  }
}
