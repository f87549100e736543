import type { Block } from '../ir/control-flow.js';
import { defineAnalysis, zeros } from './cache.js';
import { controlFlowGraph, type ControlFlowGraph } from './graph.js';

/** Which blocks lie on every path to which. */
export class Dominance {
  private readonly blocks: readonly Block[];
  /** Each block's immediate dominator: itself for the entry, and -1 if unreachable. */
  private readonly parents: number[];
  /**
   * Each block's preorder number in the dominator tree, and the size of its subtree. A block dominates exactly those
   * whose numbers lie in that range, so `dominates` takes constant time.
   */
  private readonly starts: number[];
  private readonly sizes: number[];

  /** @internal */
  constructor({ blocks, predecessors }: ControlFlowGraph) {
    const count = blocks.length;
    this.blocks = blocks;
    const parents = (this.parents = zeros(count));
    const starts = (this.starts = zeros(count));
    const sizes = (this.sizes = zeros(count));

    // Structured flow is reducible, so back edges change nothing and one sweep is enough.
    for (let index = 1; index < count; index++) {
      const from = predecessors[index];
      parents[index] = -1;
      for (let i = from.length - 1; i >= 0; i--) {
        const source = from[i].index;
        if (source >= index || parents[source] < 0) continue;
        parents[index] = parents[index] < 0 ? source : this.meet(parents[index], source);
      }
    }
    for (let index = count - 1; index >= 0; index--) {
      sizes[index]++;
      if (index > 0 && parents[index] >= 0) sizes[parents[index]] += sizes[index];
    }
    const taken = zeros(count);
    for (let index = 1; index < count; index++) {
      const parent = parents[index];
      if (parent < 0) continue;
      starts[index] = starts[parent] + 1 + taken[parent];
      taken[parent] += sizes[index];
    }
  }

  isReachable(block: Block): boolean {
    return this.parents[block.index] >= 0;
  }

  /** Null for the entry, and for unreachable blocks. */
  immediateDominator(block: Block): Block | null {
    return block.index > 0 && this.isReachable(block) ? this.blocks[this.parents[block.index]] : null;
  }

  /** Every block dominates itself, and all that are unreachable. */
  dominates(a: Block, b: Block): boolean {
    if (!this.isReachable(b)) return true;
    const distance = this.starts[b.index] - this.starts[a.index];
    return this.isReachable(a) && distance >= 0 && distance < this.sizes[a.index];
  }

  /** The last block that dominates both, which must be reachable. */
  commonDominator(a: Block, b: Block): Block {
    // Climb from the earlier block: in a long run of `if`s, the later one lies a level deeper for each `if` between.
    let earlier = a.index < b.index ? a : b;
    const later = earlier === a ? b : a;
    while (!this.dominates(earlier, later)) earlier = this.blocks[this.parents[earlier.index]];
    return earlier;
  }

  private meet(first: number, second: number): number {
    let [a, b] = [first, second];
    while (a !== b) {
      if (a > b) a = this.parents[a];
      else b = this.parents[b];
    }
    return a;
  }
}

/** A function's dominator tree, cached until its control flow changes. */
export const dominance = defineAnalysis('control-flow', (fn) => new Dominance(controlFlowGraph(fn)));
