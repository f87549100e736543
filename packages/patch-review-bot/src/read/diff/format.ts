import type { DiffLine, FileDiff } from '../../model.js';

export const formatDiffLine = ({ marker, text }: DiffLine): string => marker + text;

export function formatDiff(files: readonly FileDiff[]): string {
  const formatLine = (line: DiffLine) => [formatDiffLine(line), line.note ?? []].flat();
  const lines = files.flatMap(({ header, hunks }) => [
    ...header,
    ...hunks.flatMap((hunk) => [hunk.header, ...hunk.lines.flatMap(formatLine)]),
  ]);
  return lines.map((line) => `${line}\n`).join('');
}
