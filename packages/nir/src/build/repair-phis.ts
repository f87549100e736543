import { controlFlowGraph } from '../analysis/graph.js';
import { addPhiSource, phiBlock, type NirFunction } from '../ir/control-flow.js';
import { Builder } from './builder.js';

/**
 * Makes phis match the graph after jumps were added or removed. The source of a lost edge is dropped, a new edge
 * brings an undefined value, and a phi with one edge left gives way to its source.
 */
export function repairPhis(fn: NirFunction): void {
  const { blocks, predecessors } = controlFlowGraph(fn);
  const b = new Builder(fn);
  for (const block of blocks) {
    if (block.first?.kind !== 'phi') continue;
    const edges = predecessors[block.index];
    for (const phi of block.phis()) {
      const known = new Map(phi.sources().map((value, i) => [phiBlock(phi, i), value]));
      const undefinedValue = () => b.atStart(fn.body.first).undef(phi.components, phi.bitSize);
      const values = edges.map((edge) => known.get(edge) ?? undefinedValue());
      if (values.length < 2) {
        phi.replaceWith(values.at(0) ?? undefinedValue());
        continue;
      }
      phi.truncateSources(0);
      edges.forEach((edge, i) => addPhiSource(phi, edge, values[i]));
    }
  }
}
