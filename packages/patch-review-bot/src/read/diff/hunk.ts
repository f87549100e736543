import type { DiffLine, Hunk } from '../../model.js';
import { isBlank } from '../../text.js';
import { hunkHeader, startsFile } from './file-header.js';
import { fitHunk, type Counts } from './fit-hunk.js';
import { markerOf, readingsOf, type Condition } from './line-readings.js';

/** The lines of a diff as they arrived. */
export interface DiffText extends Condition {
  readonly lines: readonly string[];
  /** The lines after which a reviewer broke into the quotation. */
  readonly beforeComment: ReadonlySet<number>;
}

export interface HunkReading {
  readonly hunk: Hunk;
  readonly end: number;
  /** The new-side numbers of the lines that were put together again. */
  readonly rejoined: readonly number[];
  /** How many lines the header promises beyond those found; negative for too many. Unknown without a header. */
  readonly lacking?: Counts;
}

type Body = Pick<DiffLine, 'marker' | 'text' | 'note'>[];

const usualContext = 3;

/** Reads the hunk at `start`, which is its header or, if the quotation dropped that, its first line. */
export function readHunk(text: DiffText, start: number): HunkReading {
  const found = hunkHeader.exec(text.lines[start]);
  if (!found) return recover(text, start, '', undefined);
  const intact = text.flattened || text.unmarkedContext ? undefined : readIntact(text, start, found);
  return intact ?? recover(text, start + 1, text.lines[start], countsIn(found));
}

const countsIn = (header: RegExpExecArray): Counts => ({
  before: Number(header.at(2) ?? 1),
  after: Number(header.at(4) ?? 1),
});

/** Reads a hunk that is just as its header promises. */
export function readIntact(
  text: Pick<DiffText, 'lines' | 'beforeComment'>,
  start: number,
  header: RegExpExecArray,
): HunkReading | undefined {
  const { lines } = text;
  const body: Body = [];
  let { before, after } = countsIn(header);
  let at = start + 1;
  for (; at < lines.length && (before > 0 || after > 0 || lines[at].startsWith('\\ ')); at++) {
    const line = lines[at];
    const marker = markerOf(line) ?? ' ';
    if (line.startsWith('\\ ') && body.length > 0) {
      body[body.length - 1].note = line;
      continue;
    }
    if (isBlank(line) ? text.beforeComment.has(at) : !line.startsWith(marker)) return undefined;
    if (marker !== '+') before--;
    if (marker !== '-') after--;
    body.push({ marker, text: line.slice(1) });
  }
  // What follows at once, with no blank line between, is more of the hunk.
  const goesOn = at < lines.length && !isBlank(lines[at]) && !endsHunk(lines, at);
  if (before !== 0 || after !== 0 || goesOn) return undefined;
  return { hunk: numbered(lines[start], body, false), end: at, rejoined: [], lacking: { before, after } };
}

/** Whether the line starts a signature or a list's footer. */
export function startsSignature(lines: readonly string[], at: number): boolean {
  if (/^(?:_{20,}\s*$|base-commit: )/.test(lines[at])) return true;
  if (!/^-- *$/.test(lines[at])) return false;
  // It could also be the removal of a line that holds a dash.
  return !/^[+\-@ ]/.test(lines.at(at + 1) ?? '');
}

function endsHunk(lines: readonly string[], at: number): boolean {
  return hunkHeader.test(lines[at]) || startsFile(lines, at) || startsSignature(lines, at);
}

function recover(text: DiffText, start: number, heading: string, wanted: Counts | undefined): HunkReading {
  const { lines, beforeComment } = text;
  let end = start;
  while (end < lines.length && !endsHunk(lines, end)) end++;
  const lastText = start + lines.slice(start, end).findLastIndex((line) => !isBlank(line));
  const readings = lines.slice(start, end).map((line, offset) => {
    const at = start + offset;
    if (at > lastText) return { noise: 0, ' ': 0.1 };
    if (line.startsWith('\\ No newline')) return { noise: 0 };
    return readingsOf(line, offset === 0 ? heading : lines[at - 1], beforeComment.has(at), text);
  });

  let header = heading;
  const body: Body = [];
  const joined = new Set<number>();
  for (const [offset, role] of fitHunk(readings, wanted, text.flattened ? 0 : 2.5).entries()) {
    const line = lines[start + offset];
    const last = body.at(-1);
    if (role === 'noise') {
      if (last && !isBlank(line)) last.note = line;
    } else if (role !== 'continuation') {
      body.push({ marker: role, text: line.startsWith(role) ? line.slice(1) : line });
    } else if (last) {
      body[body.length - 1] = { ...last, text: `${last.text.trimEnd()} ${line}` };
      joined.add(body.length - 1);
    } else header += ` ${line}`;
  }

  const count = (other: string) => body.filter(({ marker }) => marker !== other).length;
  const lacking = wanted && { before: wanted.before - count('+'), after: wanted.after - count('-') };
  const fits = lacking?.before === 0 && lacking.after === 0;
  const guessedContext = text.flattened && body.some(({ marker }) => marker === ' ');
  const shortfall = contextShortfall(header, body);
  const shift = text.flattened ? shortfall : Math.max(0, Math.min(shortfall, lacking?.before ?? 0));
  const hunk = numbered(header, body, !fits || guessedContext, shift);
  const rejoined = text.flattened ? [] : [...joined].map((index) => hunk.lines[index].newLine);
  return { hunk, end, rejoined, lacking };
}

/** Context lines get lost, but away from the top of a file three of them lead a hunk. */
function contextShortfall(header: string, body: Body): number {
  const leading = body.findIndex(({ marker }) => marker !== ' ');
  return leading >= 0 && Number(hunkHeader.exec(header)?.[3]) > 1 ? usualContext - leading : 0;
}

function numbered(header: string, body: Body, approximate: boolean, shift = 0): Hunk {
  const found = hunkHeader.exec(header);
  // An empty side is numbered by the line before it.
  const first = (group: number) => Number(found?.[group] ?? 1) + Number(found?.[group + 1] === '0') + shift;
  let [oldLine, newLine] = [first(1), first(3)];
  const lines = body.map(({ marker, text, note }) => {
    const line = { marker, text, oldLine, newLine };
    if (marker !== '+') oldLine++;
    if (marker !== '-') newLine++;
    return note === undefined ? line : { ...line, note };
  });
  return { header, lines, approximate };
}
