import type { Op } from '@tepui/spirv';
import type { Node, Operand } from './node.js';

/** Finds an instruction by what it says. `variant` tells apart those that differ only in their decorations. */
export class NodeTable {
  /** Each is a chain, newest first. */
  private buckets = new Array<Node | undefined>(64);
  private readonly nodes: Node[] = [];

  get size(): number {
    return this.nodes.length;
  }

  find(op: Op, type: Node | undefined, operands: readonly Operand[], variant: string): Node | undefined {
    const hash = hashOf(type, operands);
    for (let node = this.buckets[hash & (this.buckets.length - 1)]; node; node = node.sameBucket) {
      if (node.hash !== hash || node.op !== op || node.type !== type) continue;
      if (node.variant === variant && equal(node.operands, operands)) return node;
    }
    return undefined;
  }

  add(node: Node, variant: string): void {
    if (this.nodes.length === this.buckets.length) {
      this.buckets = new Array<Node | undefined>(this.buckets.length * 8);
      for (const known of this.nodes) this.link(known);
    }
    node.variant = variant;
    node.hash = hashOf(node.type, node.operands);
    this.link(node);
    this.nodes.push(node);
  }

  /** Forgets all but the first `size` that were added. */
  truncate(size: number): void {
    for (let node; this.nodes.length > size && (node = this.nodes.pop());) {
      this.buckets[node.hash & (this.buckets.length - 1)] = node.sameBucket;
    }
  }

  private link(node: Node): void {
    const bucket = node.hash & (this.buckets.length - 1);
    node.sameBucket = this.buckets[bucket];
    this.buckets[bucket] = node;
  }
}

/** The hash has 30 bits, so that V8 keeps it as a small integer. */
function hashOf(type: Node | undefined, operands: readonly Operand[]): number {
  let hash = type?.serial ?? 0;
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    hash = Math.imul(hash ^ (typeof operand === 'number' ? operand : operand.serial), 0x9e3779b1) + 1;
    hash ^= hash >>> 15;
  }
  return hash & 0x3fffffff;
}

function equal(a: readonly Operand[], b: readonly Operand[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
