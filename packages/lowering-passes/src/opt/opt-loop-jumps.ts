import { controlFlowGraph, definePass, features, replaceNodeWithList, sought } from '@tepui/nir';
import type { Block, CfList, ControlFlowGraph, If, Loop, NirFunction } from '@tepui/nir';
import { sinkFollowingInto } from '@tepui/nir/unstable';
import { closeLoops } from '../shared/close-loops.js';
import { demotePhis, makingPhis, resolvePhis } from '../shared/phis.js';
import { promoteLocals } from '../shared/promote-locals.js';

/** Each jump that is removed nests the code after it one level deeper, so a loop with more than this is left alone. */
const maxJumps = 64;

/**
 * Moves what follows a conditional jump into the other branch, after which the jump is needless:
 *
 *     loop { a; if (c) { b; continue; } d; }    becomes    loop { a; if (c) { b; } else { d; } }
 *
 * The same goes for `break` in a loop that runs once, which is what a `switch` and an early return are lowered to;
 * there the loop goes too. The phis that the jumps feed are turned into variables meanwhile, and rebuilt afterwards.
 */
export const optLoopJumps = definePass({
  name: 'opt-loop-jumps',
  summary: 'Turns continues, and loops that run once, into plain branches.',
  looksFor: [sought.loops],
  introduces: [features.phis, features.vecs],
  run: (shader, _, context) => makingPhis(shader, context, removeJumps),
});

interface Plan {
  readonly loop: Loop;
  readonly op: 'break' | 'continue';
  /** The `if`s that hold such a jump. */
  readonly holders: ReadonlySet<If | Loop>;
}

function removeJumps(fn: NirFunction): boolean {
  const graph = controlFlowGraph(fn);
  const plans = graph.blocks
    .map(({ prev }) => (prev?.kind === 'loop' ? plan(prev, graph) : undefined))
    .filter((planned) => planned !== undefined);
  if (plans.length === 0) return false;

  const dissolving = new Set(plans.filter(({ op }) => op === 'break').map(({ loop }) => loop));
  if (dissolving.size > 0) closeLoops(fn, (loop) => dissolving.has(loop));
  for (const { loop, op } of plans) {
    if (op === 'break') resolvePhis(loop.body.first, loop.prev);
    demotePhis(op === 'break' ? loop.next : loop.body.first);
  }
  for (const planned of plans) {
    restructure(planned.loop.body, planned);
    if (planned.op === 'break') replaceNodeWithList(planned.loop, planned.loop.body);
  }
  promoteLocals(fn);
  return true;
}

function plan(loop: Loop, { predecessors }: ControlFlowGraph): Plan | undefined {
  const entries = predecessors[loop.body.first.index];
  const op = entries.length === 1 ? 'break' : 'continue';
  const jumps = (op === 'break' ? predecessors[loop.next.index] : entries).filter((block) => block.jump);
  if (jumps.length === 0 || jumps.length > maxJumps) return undefined;
  const holders = new Set<If | Loop>();
  for (const block of jumps) {
    for (let { owner } = block.list; owner.kind === 'if' && !holders.has(owner); owner = owner.prev.list.owner) {
      // The code after the `if` moves into the branch that does not jump, so exactly one branch must jump.
      if (!owner.thenList.last.jump === !owner.elseList.last.jump) return undefined;
      holders.add(owner);
    }
  }
  return { loop, op, holders };
}

function restructure(list: CfList, planned: Plan): void {
  let block: Block = list.first;
  while (block.next && !planned.holders.has(block.next)) block = block.next.next;
  const node = block.next;
  if (node?.kind !== 'if') {
    if (block.jump?.op === planned.op) block.jump.remove();
    return;
  }
  const open = node.thenList.last.jump ? node.elseList : node.thenList;
  resolvePhis(node.next, open.last);
  sinkFollowingInto(node, open);
  restructure(node.thenList, planned);
  restructure(node.elseList, planned);
}
