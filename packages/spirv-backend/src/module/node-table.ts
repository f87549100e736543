import type { Op } from '@tepui/spirv';
import type { Node, Operand } from './node.js';

interface Entry {
  readonly node: Node;
  readonly variant: string;
  readonly hash: number;
  /** The entry before it that has the same hash. */
  readonly older: Entry | undefined;
}

/** Finds an instruction by what it says. `variant` tells apart those that differ only in their decorations. */
export class NodeTable {
  private readonly newest = new Map<number, Entry | undefined>();
  private readonly entries: Entry[] = [];

  get size(): number {
    return this.entries.length;
  }

  find(op: Op, type: Node | undefined, operands: readonly Operand[], variant: string): Node | undefined {
    for (let entry = this.newest.get(hashOf(type, operands)); entry; entry = entry.older) {
      const { node } = entry;
      if (node.op === op && node.type === type && entry.variant === variant && equal(node.operands, operands))
        return node;
    }
    return undefined;
  }

  add(node: Node, variant: string): void {
    const hash = hashOf(node.type, node.operands);
    const entry = { node, variant, hash, older: this.newest.get(hash) };
    this.newest.set(hash, entry);
    this.entries.push(entry);
  }

  /** Forgets all but the first `size` that were added. */
  truncate(size: number): void {
    for (const { hash, older } of this.entries.splice(size).reverse()) this.newest.set(hash, older);
  }
}

/** It has 30 bits, which the engine keeps as a small integer. */
function hashOf(type: Node | undefined, operands: readonly Operand[]): number {
  let hash = type?.serial ?? 0;
  for (const operand of operands) {
    hash = Math.imul(hash, 0x9e3779b1) + (typeof operand === 'number' ? operand : operand.serial);
  }
  return hash & 0x3fffffff;
}

function equal(a: readonly Operand[], b: readonly Operand[]): boolean {
  return a.length === b.length && a.every((operand, i) => operand === b[i]);
}
