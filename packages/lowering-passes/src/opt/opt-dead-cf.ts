import {
  Builder,
  constantBits,
  controlFlowGraph,
  definePass,
  dominance,
  eachFunction,
  phiBlock,
  replaceNodeWithList,
  sought,
} from '@tepui/nir';
import type { Block, NirFunction } from '@tepui/nir';
import { foldAlu, nextBlock, repairPhis, truncateAfter } from '@tepui/nir/unstable';
import { resolvePhis } from '../shared/phis.js';

/** Removes branches on constants, and code that cannot be reached. */
export const optDeadCf = definePass({
  name: 'opt-dead-cf',
  summary: 'Removes branches on constants, and code that cannot be reached.',
  looksFor: [sought.controlFlow],
  run: (shader) => eachFunction(shader, removeDeadBranches),
});

/** Returns whether anything changed. */
export function removeDeadBranches(fn: NirFunction): boolean {
  if (fn.body.first === fn.body.last) return false;
  const { version } = fn;
  takeConstantBranches(fn);
  const unreachable = emptyUnreachableCode(fn);
  if (fn.version !== version) repairPhis(fn);
  for (const block of unreachable) forgetValuesFrom(block);
  return fn.version !== version;
}

function takeConstantBranches(fn: NirFunction): void {
  const b = new Builder(fn);
  for (let block: Block | null = fn.body.first; block; block = nextBlock(block)) {
    while (block.next?.kind === 'if') {
      const node = block.next;
      const condition = node.condition.kind === 'undef' ? 0 : constantBits(node.condition);
      if (condition === undefined) break;
      const taken = condition ? node.thenList : node.elseList;
      resolvePhis(node.next, taken.last);
      foldBlock(b, taken.first);
      foldBlock(b, node.next);
      replaceNodeWithList(node, taken);
    }
  }
}

/** One branch often decides the next. Folding on the way settles a whole chain of them in one run. */
function foldBlock(b: Builder, block: Block): void {
  for (let instr = block.first, next; instr; instr = next) {
    next = instr.next;
    const bits = instr.kind === 'alu' ? foldAlu(instr) : undefined;
    if (bits) instr.replaceWith(b.before(instr).constant(bits, instr.bitSize));
  }
}

/**
 * Removes the code after each `if` or loop that control never gets past. A list must end in a block, so an empty one
 * stays there. Returns those blocks.
 */
function emptyUnreachableCode(fn: NirFunction): Block[] {
  const tree = dominance(fn);
  const starts = controlFlowGraph(fn).blocks.filter(
    (block) => !tree.isReachable(block) && block.prev && tree.isReachable(block.prev.prev),
  );
  for (const block of starts) if (block.first ?? block.next) truncateAfter(block, null);
  return starts;
}

/** Phis keep a source for the edge from an emptied block, and its value may have been removed. Makes it undefined. */
function forgetValuesFrom(block: Block): void {
  const { fn } = block;
  for (const phi of controlFlowGraph(fn).successors[block.index].flatMap((successor) => successor.phis())) {
    for (let i = 0; i < phi.srcCount; i++) {
      const source = phi.src(i);
      if (phiBlock(phi, i) !== block || (source.kind === 'undef' && source.block === fn.body.first)) continue;
      phi.setSrc(i, new Builder(fn).atStart(fn.body.first).undef(phi.components, phi.bitSize));
    }
  }
}
