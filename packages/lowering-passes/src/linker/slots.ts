/** Hands out runs of locations around those that are taken. */
export class Slots {
  /** Half-open ranges, sorted by their start. */
  private readonly taken: { readonly start: number; end: number }[] = [];

  /** One past the last location in use. */
  get end(): number {
    return this.taken.reduce((highest, { end }) => Math.max(highest, end), 0);
  }

  reserve(start: number, count: number): void {
    const position = this.taken.findLastIndex((other) => other.start <= start);
    const before = this.taken.at(position);
    if (position >= 0 && before && before.end >= start) before.end = Math.max(before.end, start + count);
    else this.taken.splice(position + 1, 0, { start, end: start + count });
  }

  allocate(count: number): number {
    let candidate = 0;
    for (const { start, end } of this.taken) {
      if (start >= candidate + count) break;
      candidate = Math.max(candidate, end);
    }
    this.reserve(candidate, count);
    return candidate;
  }
}
