/** For measuring two sides in turns, so that a busy spell of the machine slows both. */
import type { Row } from './measure.js';

export const median = (values: readonly number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function wallMilliseconds(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

const withRange = (times: readonly number[]) =>
  `${median(times).toFixed(0)} ms (${Math.min(...times).toFixed(0)} to ${Math.max(...times).toFixed(0)})`;

/** Each side's median with its range, and the ratio of the medians. */
export function medianRow(measure: string, ours: readonly number[], peer: readonly number[]): Row {
  return { measure, ours: withRange(ours), peer: withRange(peer), ratio: median(ours) / median(peer) };
}
