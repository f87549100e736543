/** The control flow of a target whose invocations branch alone, which is NIR's own. */
import { controlFlowGraph, enclosingLoop, type Block, type NirFunction } from '@tepui/nir';
import { Cfg, type MachineBlock, type MachineFunction } from './ir.js';

/**
 * Adds an empty block to `fn` for each block of `source` that can be reached, and links them in the linear graph.
 * Predecessors are in the order of the code, and the block before an `if` has the `then` side as its first successor.
 */
export function addBlocksFor<Data>(fn: MachineFunction<Data>, source: NirFunction): Map<Block, MachineBlock<Data>> {
  const { blocks, predecessors, successors } = controlFlowGraph(source);
  const reached = new Map<Block, MachineBlock<Data>>();
  // A block that can be reached comes after a predecessor that can.
  for (const block of blocks) {
    if (block.index === 0 || predecessors[block.index].some((from) => reached.has(from)))
      reached.set(block, fn.addBlock());
  }
  for (const [block, machine] of reached) {
    for (let loop = enclosingLoop(block); loop; loop = enclosingLoop(loop.prev)) machine.loopDepth++;
    for (const next of successors[block.index].flatMap((to) => reached.get(to) ?? [])) machine.linkTo(next, Cfg.linear);
  }
  return reached;
}
