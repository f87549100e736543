/** Live registers, as a shape to plot. */

export const peakOf = (counts: readonly number[]): number => counts.reduce((most, count) => Math.max(most, count), 0);

/** An SVG path of steps, one unit wide for each instruction, with 0 at `height` and higher counts above it. */
export function stepPath(counts: readonly number[], height: number): string {
  const steps = counts.map((count, index) => (count === counts[index - 1] ? '' : `H${index}V${height - count}`));
  return `M0 ${height}${steps.join('')}H${counts.length}V${height}`;
}
