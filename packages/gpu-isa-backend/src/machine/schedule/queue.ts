const nodeBits = 10;
/** How many instructions are scheduled together. A longer run is cut, which bounds the time for each. */
export const maxNodes = 1 << nodeBits;
export const maxRank = 2 ** (31 - nodeBits) - 1;

const keyOf = (node: number, rank: number): number => (Math.max(0, Math.min(rank, maxRank)) << nodeBits) | node;

/** A binary heap of numbered nodes: the lowest rank comes first, and among equals the lowest number. */
export class Queue {
  size = 0;

  /** @param keys Has room for every node. */
  constructor(private readonly keys: Int32Array) {}

  get first(): number {
    return this.keys[0] & (maxNodes - 1);
  }

  get firstRank(): number {
    return this.keys[0] >> nodeBits;
  }

  wouldBeFirst(node: number, rank: number): boolean {
    return this.size === 0 || keyOf(node, rank) < this.keys[0];
  }

  add(node: number, rank: number): void {
    const { keys } = this;
    const key = keyOf(node, rank);
    let at = this.size++;
    for (; at > 0 && keys[(at - 1) >> 1] > key; at = (at - 1) >> 1) keys[at] = keys[(at - 1) >> 1];
    keys[at] = key;
  }

  take(): number {
    const { keys, first } = this;
    const size = --this.size;
    const key = keys[size];
    let at = 0;
    for (let child = 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && keys[child + 1] < keys[child]) child++;
      if (keys[child] >= key) break;
      keys[at] = keys[child];
    }
    keys[at] = key;
    return first;
  }
}
