/** Enough for all the tables of a small shader. */
const chunkLength = 12288;
const noChunk = new Int32Array(0);

/**
 * Hands out the tables that passes keep beside a function, as views of a few larger arrays. A typed array with memory
 * of its own takes several times as long to make as a view does.
 */
export class Arena {
  private chunk = noChunk;
  private used = 0;

  table(length: number, initial = 0): Int32Array {
    if (this.used + length > this.chunk.length) {
      this.chunk = new Int32Array(Math.max(length, chunkLength));
      this.used = 0;
    }
    const table = this.chunk.subarray(this.used, (this.used += length));
    return initial === 0 ? table : table.fill(initial);
  }
}
