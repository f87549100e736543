/** Live registers, as a shape to plot and as figures beside the assembly. */
import type { Code } from '../../worker/report.js';
import { linesOf } from './changes.js';

export const peakOf = (counts: readonly number[]): number => counts.reduce((most, count) => Math.max(most, count), 0);

/** An SVG path of steps, one unit wide for each instruction, with 0 at `height` and higher counts above it. */
export function stepPath(counts: readonly number[], height: number): string {
  const steps = counts.map((count, index) => (count === counts[index - 1] ? '' : `H${index}V${height - count}`));
  return `M0 ${height}${steps.join('')}H${counts.length}V${height}`;
}

/** The lines of the assembly, each instruction with its counts, and which line each instruction is. */
export function annotate({ assembly, liveRegisters }: Code) {
  const files = Object.values(liveRegisters ?? {});
  const instructionLines: number[] = [];
  const lines = linesOf(assembly).map((line, index) => {
    if (files.length === 0) return line;
    if (/^$|:$/.test(line.text)) return { ...line, margin: '' };
    const instruction = instructionLines.push(index) - 1;
    return { ...line, margin: files.map((counts) => String(counts[instruction]).padStart(3)).join(' ') };
  });
  return { lines, instructionLines };
}
