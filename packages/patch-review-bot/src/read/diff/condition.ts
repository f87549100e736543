/** Judges what a mailer or an archive did to a diff as a whole. */
import type { Damage } from '../../model.js';
import { isBlank } from '../../text.js';
import { hunkHeader, startsFile } from './file-header.js';
import { readIntact, startsSignature, type DiffText } from './hunk.js';
import { markerOf } from './line-readings.js';

export const indentationLost = 'indentation-lost';

/** The lines of the hunks. Prose that follows a whole one would pass for context that has lost its marks. */
function hunkLines(lines: readonly string[], beforeComment: ReadonlySet<number>): string[] {
  let end = startsFile(lines, 0) ? 0 : Infinity;
  return lines.filter((line, at) => {
    if (startsFile(lines, at) || startsSignature(lines, at)) end = 0;
    const header = hunkHeader.exec(line);
    if (header) end = readIntact({ lines, beforeComment }, at, header)?.end ?? Infinity;
    return !header && at < end;
  });
}

export function assess(
  lines: readonly string[],
  beforeComment: ReadonlySet<number>,
  { flattened, notes }: { flattened: boolean; notes: string },
): { text: DiffText; damage: Damage[] } {
  const body = hunkLines(lines, beforeComment);
  const context = body.filter((line) => !markerOf(line) && !line.startsWith('\\'));
  const filled = context.filter((line) => !isBlank(line));
  const marked = filled.filter((line) => line.startsWith(' '));
  const unmarkedContext = flattened || marked.length * 2 < filled.length;
  const longestLine = body.reduce((most, line) => (line.length > most && /\w \S/.test(line) ? line.length : most), 0);
  const condition = { beforeComment, flattened, unmarkedContext, longestLine };
  const damage: Damage[] = [];

  if (flattened) {
    const message = 'the line breaks were lost; lines were split at their markers, and context lines are a guess';
    damage.push({ kind: 'flattened', message, lossy: true });
  }
  const squashed = unmarkedContext || (marked.length === 0 && body.some((line) => /^[+-] [^\s*]/.test(line)));
  if (squashed && !body.some((line) => /^[+-]?(?:\t| {2})/.test(line))) {
    damage.push({ kind: indentationLost, message: 'the indentation was lost', lossy: true });
  }

  // Quoting format=flowed text doubles the space that starts a line: on context lines, and in the diffstat.
  const doubled = /^ {2}\d+ files? changed/m.test(notes) || (context.includes('  ') && !context.includes(' '));
  if (doubled && marked.length > 0 && marked.every((line) => line.startsWith('  '))) {
    damage.push({ kind: 'space-stuffed', message: 'removed an extra space from the context lines', lossy: false });
    const unstuffed = lines.map((line) => (line.startsWith('  ') ? line.slice(1) : line));
    return { text: { ...condition, lines: unstuffed }, damage };
  }
  return { text: { ...condition, lines }, damage };
}
