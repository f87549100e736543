import { controlFlowGraph, definePass, dominance, eachFunction, isConvergent, phiBlock, sought } from '@tepui/nir';
import type { Block, Instr, NirFunction, Value } from '@tepui/nir';
import { insertInstr } from '@tepui/nir/unstable';

/**
 * Moves arithmetic that only one branch needs into that branch, so that it is skipped with it. Sinking keeps an
 * instruction's sources live for longer, so only comparisons and instructions with at most one source that is not
 * constant are moved. Nothing moves into or out of a loop.
 */
export const optSink = definePass({
  name: 'opt-sink',
  summary: 'Moves arithmetic into the branch that uses it.',
  looksFor: [sought.controlFlow],
  run: (shader) => eachFunction(shader, sink),
});

function sink(fn: NirFunction): boolean {
  const { version } = fn;
  const { blocks, loops } = controlFlowGraph(fn);
  if (blocks.length === 1) return false;
  const tree = dominance(fn);
  /** For each value, the last block that dominates its uses. The walk goes backwards, and so meets the uses first. */
  const needed = new Array<Block | undefined>(fn.valueCount);
  const note = ({ id }: Value, block: Block) => {
    const known = needed[id];
    if (tree.isReachable(block)) needed[id] = known ? tree.commonDominator(known, block) : block;
  };
  for (const block of blocks) {
    for (const phi of block.phis()) for (let i = 0; i < phi.srcCount; i++) note(phi.src(i), phiBlock(phi, i));
    if (block.next?.kind === 'if') note(block.next.condition, block);
  }
  for (const block of blocks.toReversed()) {
    for (let instr = block.last, prev; instr && instr.kind !== 'phi'; instr = prev) {
      prev = instr.prev;
      const target = needed[instr.id];
      if (target && target.list !== block.list && loops[target.index] === loops[block.index] && isWorthSinking(instr)) {
        insertInstr(instr, target, target.firstAfterPhis());
      }
      for (let i = 0; i < instr.srcCount; i++) {
        const source = instr.src(i);
        // A derivative reads its source in lanes that did not take the branch too, so that source must stay put.
        if (source.kind !== 'const') note(source, isConvergent(instr) ? source.block : instr.block);
      }
    }
  }
  return fn.version !== version;
}

function isWorthSinking(instr: Instr): boolean {
  if (instr.kind !== 'alu') return false;
  return instr.bitSize === 1 || new Set(instr.sources().filter(({ kind }) => kind !== 'const')).size <= 1;
}
