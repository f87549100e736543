/** Enough for all the tables of most shaders. */
const chunkLength = 65536;
const noChunk = new Int32Array(0);

/** A chunk of zeros that an arena has given back. Making one for every shader would keep the garbage collector busy. */
let spare: Int32Array<ArrayBuffer> | undefined;

/**
 * Hands out the tables that passes keep beside a function, as views of a few larger arrays. A typed array with memory
 * of its own takes several times as long to make as a view does.
 */
export class Arena {
  private chunk = noChunk;
  private used = 0;

  table(length: number, initial = 0): Int32Array {
    if (this.used + length > this.chunk.length) {
      this.chunk = (length <= chunkLength && spare) || new Int32Array(Math.max(length, chunkLength));
      if (this.chunk === spare) spare = undefined;
      this.used = 0;
    }
    const table = this.chunk.subarray(this.used, (this.used += length));
    return initial === 0 ? table : table.fill(initial);
  }

  /** A table of twice the length, which starts as the given one does. */
  doubled(table: Int32Array): Int32Array {
    const longer = this.table(2 * table.length);
    longer.set(table);
    return longer;
  }

  /** Says that none of its tables will be used again. */
  release(): void {
    if (this.chunk.length === chunkLength) spare = this.chunk.fill(0, 0, this.used);
    this.chunk = noChunk;
    this.used = 0;
  }
}
