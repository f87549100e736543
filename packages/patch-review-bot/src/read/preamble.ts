/** Splits what precedes a diff as `git am` does: headers that override the mail's, the commit message, and notes. */
import { decodeWords } from 'postal-mime';
import type { Person } from '../model.js';
import { isBlank, joinTrimmed } from '../text.js';
import { parsePerson } from './person.js';

export interface Preamble {
  readonly description: string;
  readonly notes: string;
  readonly author?: Person;
  readonly subject?: string;
  readonly date?: string;
}

const scissors = /^[\s#]*-{2,} ?(?:>8|8<) ?-{2,}/;
const opening = /^>?From [\da-f]{40,64} |^# HG changeset/;
const gitHeader = /^(From|Subject|Date(?=:.*\d:\d\d)): +(.*)/i;
const mimeHeader = /^(?:MIME-Version|Content-Type|Content-Transfer-Encoding|Message-ID|To|Cc):/i;
const mercurialHeader = /^# (?:(User) (.*)|Date|Branch|Node|Parent|\s)/;

/** Where a patch starts that was pasted or attached below some words. Without headers, scissors are part of the text. */
function startOfPatch(lines: readonly string[], isWhole: boolean): number {
  const hasHeader = (at: number) => lines.slice(at + 1, at + 4).some((line) => gitHeader.test(line));
  const at = lines.findLastIndex((line, index) =>
    scissors.test(line) ? !isWhole || hasHeader(index) : opening.test(line) && hasHeader(index),
  );
  return at >= 0 && scissors.test(lines[at]) ? at + 1 : Math.max(at, 0);
}

/** The headers end at a blank line, so the message may start with words that look like one. */
function readHeaders(lines: readonly string[], start: number): { fields: Map<string, string>; end: number } {
  const fields = new Map<string, string>();
  let at = start;
  let folded: string | undefined;
  for (; at < lines.length; at++) {
    const line = lines[at];
    if (isBlank(line) && fields.size > 0) break;
    const found = gitHeader.exec(line) ?? mercurialHeader.exec(line);
    if (found || (fields.size > 0 && mimeHeader.test(line))) {
      folded = found?.at(1)?.toLowerCase() ?? '';
      fields.set(folded, found?.at(2) ?? '');
    } else if (folded !== undefined && /^\s/.test(line))
      fields.set(folded, `${fields.get(folded) ?? ''} ${line.trim()}`);
    else if (!isBlank(line) && !opening.test(line)) break;
  }
  // Mercurial repeats the subject.
  return { fields, end: fields.has('user') ? at + 1 : at };
}

const statLine = /^ *\S.* \| +(?:\d+|Bin)\b/;
const statSummary = /^ *\d+ files? changed/;

/** Where a diffstat starts that no `---` sets apart. Unlike a table, it has a summary, and only file modes follow. */
function startOfDiffstat(lines: readonly string[]): number {
  let at = lines.findLastIndex((line) => statSummary.test(line));
  const isLast = lines.slice(at + 1).every((line) => /^ *(?:$|(?:create|delete|rename|copy|mode) )/.test(line));
  if (at < 0 || !isLast) return -1;
  while (at > 0 && statLine.test(lines[at - 1])) at--;
  return at;
}

/** `isWhole` is set for a patch as it was sent, with its diff. In any other text, a signature ends the message. */
export function splitPreamble(lines: readonly string[], isWhole: boolean): Preamble {
  const { fields, end } = readHeaders(lines, startOfPatch(lines, isWhole));
  const rest = lines.slice(end);
  let cut = rest.findIndex((line) => /^---\s*$/.test(line));
  if (cut < 0) {
    const signature = rest.lastIndexOf('-- ');
    const diffstat = isWhole ? startOfDiffstat(rest) : rest.findIndex((line) => statLine.test(line));
    cut = diffstat >= 0 ? diffstat : signature;
  }
  const field = (name: string) => (fields.has(name) ? decodeWords(fields.get(name) ?? '') : undefined);
  return {
    description: joinTrimmed(cut < 0 ? rest : rest.slice(0, cut)),
    notes: cut < 0 ? '' : joinTrimmed(rest.slice(cut)).replace(/^---\s*\n/, ''),
    author: parsePerson(field('from') ?? field('user') ?? ''),
    subject: field('subject'),
    date: field('date'),
  };
}
