/** Writes a review as people do on a list: the hunks quoted, and each remark under its line. */
import type { DiffLine, Patch } from '../model.js';
import { formatDiffLine } from '../read/diff/format.js';
import { addedLine } from '../review/added-line.js';
import { indent, oneLine, printable } from '../text.js';
import { describeFinding, withoutTags, type Point } from './points.js';

const quotedLines = 6;

const wrap = (text: string): string => text.replace(/(.{1,72})(?: |$)/g, '$1\n').trimEnd();

function paragraph({ finding }: Point): string {
  const file = finding.line === null && finding.file !== null ? `${oneLine(finding.file)}: ` : '';
  const details = finding.details ? `\n\n${indent(finding.details, '  | ')}` : '';
  return `\n${wrap(file + describeFinding(finding))}${details}\n`;
}

const quote = (line: string): string => indent(line, '> ');

export function replyText(patch: Patch, points: readonly Point[]): string {
  const onLine = new Map<DiffLine | undefined, Point[]>();
  for (const point of points) {
    const line = addedLine(patch, point.finding);
    onLine.set(line, [...(onLine.get(line) ?? []), point]);
  }

  const lines = [`${oneLine(patch.submitter?.name ?? 'You')} wrote:`, quote(oneLine(patch.subject.title))];
  lines.push(...(onLine.get(undefined) ?? []).map(paragraph));
  for (const { header, hunks } of patch.files) {
    const discussed = hunks.filter((hunk) => hunk.lines.some((line) => onLine.has(line)));
    if (discussed.length > 0) lines.push(...header.map(quote));
    for (const hunk of discussed) {
      lines.push(quote(hunk.header));
      let next = 0;
      for (const [at, line] of hunk.lines.entries()) {
        const here = onLine.get(line);
        if (!here) continue;
        if (at - next >= quotedLines) lines.push('[...]');
        const excerpt = hunk.lines.slice(Math.max(next, at + 1 - quotedLines), at + 1);
        lines.push(...excerpt.map(formatDiffLine).map(quote), ...here.map(paragraph));
        next = at + 1;
      }
    }
  }
  lines.push('-- ', 'tepui review, an automated check. It approves nothing.');
  return `${withoutTags(printable(lines.join('\n')))}\n`;
}
