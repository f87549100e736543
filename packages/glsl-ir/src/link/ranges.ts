import type { Variable } from '../ir/index.js';

/** What a variable takes of some space: locations, components or bytes. */
export interface Range {
  readonly variable: Variable;
  /** Ranges in different spaces never overlap. */
  readonly space: number;
  readonly start: number;
  readonly end: number;
}

/** Calls `report` for each range that overlaps an earlier one, with one such. */
export function forEachOverlap<T extends Range>(ranges: readonly T[], report: (earlier: T, later: T) => void): void {
  if (ranges.length < 2) return;
  let furthest: T | undefined;
  for (const range of ranges.toSorted((a, b) => a.space - b.space || a.start - b.start)) {
    if (furthest?.space !== range.space) furthest = undefined;
    if (furthest && range.start < furthest.end) report(furthest, range);
    if (!furthest || range.end > furthest.end) furthest = range;
  }
}
