import type { Block, Loop } from '../ir/control-flow.js';
import { blocksOf } from '../ir/walk.js';
import { defineAnalysis } from './cache.js';

/** The edges that the structure implies, those of unreachable blocks included. Tables are by `block.index`. */
export interface ControlFlowGraph {
  /** In source order, which is a reverse postorder. */
  readonly blocks: readonly Block[];
  readonly predecessors: readonly (readonly Block[])[];
  readonly successors: readonly (readonly Block[])[];
  /** The innermost loop around each block. */
  readonly loops: readonly (Loop | null)[];
}

/** A function's blocks and edges, cached until its control flow changes. */
export const controlFlowGraph = defineAnalysis('control-flow', (fn): ControlFlowGraph => {
  const blocks = blocksOf(fn.body);
  const loops: (Loop | null)[] = [];
  const predecessors = blocks.map((block, index): Block[] => {
    block.index = index;
    const { owner } = block.list;
    loops.push(owner.kind === 'if' ? loops[owner.prev.index] : owner.kind === 'loop' ? owner : null);
    return [];
  });
  const successors = blocks.map((block) => {
    const targets = successorsOf(block, loops[block.index]);
    for (const target of targets) {
      const earlier = predecessors[target.index];
      // Most blocks have one or two predecessors, and V8 grows an empty array to 17 slots at its first `push`. Literals
      // are allocated at their exact size.
      if (earlier.length < 2) predecessors[target.index] = earlier.length === 0 ? [block] : [earlier[0], block];
      else earlier.push(block);
    }
    return targets;
  });
  return { blocks, predecessors, successors, loops };
});

function successorsOf({ jump, next, list: { owner } }: Block, loop: Loop | null): Block[] {
  if (jump) return jump.op === 'return' || !loop ? [] : [jump.op === 'break' ? loop.next : loop.body.first];
  if (next) return next.kind === 'if' ? [next.thenList.first, next.elseList.first] : [next.body.first];
  if (owner.kind === 'function') return [];
  return [owner.kind === 'if' ? owner.next : owner.body.first];
}

/** Compares block indices, so control flow must not have changed since `controlFlowGraph` last numbered them. */
export function loopContains(loop: Loop, block: Block): boolean {
  return block.index > loop.prev.index && block.index < loop.next.index;
}
