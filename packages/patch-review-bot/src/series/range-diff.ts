/**
 * Compares two versions of a series, patch by patch, as `git range-diff` does: each patch is written out without its
 * line numbers, and the two texts are compared. A comment goes with the change that touches the lines it is about.
 */
import { diffArrays } from 'diff';
import type { Comment, Patch, Series } from '../model.js';
import { formatDiffLine } from '../read/diff/format.js';
import { formatPerson, samePerson } from '../read/person.js';
import { squeeze } from '../text.js';
import { fileChanges, likenesses, pair, samePlace } from './compare.js';
import { wholeSeries } from './group.js';

export interface Change {
  /** Null for the commit message. */
  readonly file: string | null;
  /** Each starts with `-`, `+` or a space for how the versions differ, and goes on with a line of the patch. */
  readonly lines: readonly string[];
  readonly answers: Comment[];
}

export interface PatchComparison {
  readonly before?: Patch;
  readonly after?: Patch;
  readonly changes: readonly Change[];
  /** The comments on the old patch that no change is near. */
  readonly unanswered: readonly Comment[];
}

interface Row {
  readonly text: string;
  /** What the line holds after the patch, and where. */
  readonly code?: string;
  readonly line?: number;
}

/** The commit message under null, and each file under its path. */
function sectionsOf({ subject, author, description, files }: Patch): Map<string | null, Row[]> {
  const message = [`Author: ${author ? formatPerson(author) : ''}`, subject.title, '', ...description.split('\n')];
  const sections = new Map<string | null, Row[]>([[null, message.map((text) => ({ text: ` ${text}`, code: text }))]]);
  for (const file of files) {
    const lines = file.hunks.flatMap((hunk): Row[] => [
      { text: hunk.header.replace(/^@@+ .*? @@+/, '@@') },
      ...hunk.lines.flatMap((line) => [
        { text: formatDiffLine(line), code: line.marker === '-' ? undefined : line.text, line: line.newLine },
        ...(line.note === undefined ? [] : [{ text: line.note }]),
      ]),
    ]);
    sections.set(file.path, [
      ...(sections.get(file.path) ?? []),
      ...fileChanges(file).map((text) => ({ text })),
      ...lines,
    ]);
  }
  return sections;
}

const contextLines = 3;

/** Comparing takes time by the square of the differences. Past this many, a file is shown as replaced. */
const mostEdits = 2000;

/** A row of either version, with the index of the old row that it is, or that it stands before. */
interface Step {
  readonly marker: '-' | '+' | ' ';
  readonly text: string;
  readonly old: number;
}

function stepsBetween(before: readonly Row[], after: readonly Row[]): Step[] {
  const [ours, theirs] = [before, after].map((rows) => rows.map(({ text }) => text));
  const parts = diffArrays(ours, theirs, { maxEditLength: mostEdits }) ?? [
    { value: ours, removed: true, added: false },
    { value: theirs, removed: false, added: true },
  ];
  let old = 0;
  return parts.flatMap(({ value, added, removed }) =>
    value.map((text): Step => (added ? { marker: '+', text, old } : { marker: removed ? '-' : ' ', text, old: old++ })),
  );
}

/** Runs of steps that differ, each with its context. */
function runsOf(steps: readonly Step[]): Step[][] {
  const bounds: [number, number][] = [];
  for (const [at, { marker }] of steps.entries()) {
    if (marker === ' ') continue;
    const last = bounds.at(-1);
    if (last && at - contextLines <= last[1]) last[1] = at + contextLines + 1;
    else bounds.push([Math.max(0, at - contextLines), at + contextLines + 1]);
  }
  return bounds.map(([start, end]) => steps.slice(start, end));
}

/** The first and last of the rows that a comment follows. It may be on a version before theirs, so the text decides. */
function rowsOf({ code, line }: Comment, rows: readonly Row[]): [number, number] | undefined {
  const present = rows.flatMap((row, at) =>
    row.code === undefined ? [] : [{ at, code: squeeze(row.code), line: row.line }],
  );
  const wanted = code.map(squeeze);
  const ends = present.flatMap((_, end) =>
    wanted.every((text, at) => present[end - wanted.length + 1 + at]?.code === text) ? [end] : [],
  );
  const end = ends.find((one) => present[one].line === line) ?? ends.at(0);
  return end === undefined || wanted.length === 0 ? undefined : [present[end - wanted.length + 1].at, present[end].at];
}

function comparePatches(before: Patch, after: Patch, comments: readonly Comment[]): PatchComparison {
  const [ours, theirs] = [sectionsOf(before), sectionsOf(after)];
  const changes = [...new Set([...ours.keys(), ...theirs.keys()])].flatMap((file) => {
    const rows = ours.get(file) ?? [];
    const places = comments
      .filter((comment) => comment.file === file)
      .map((comment) => ({ comment, rows: rowsOf(comment, rows) }));
    return runsOf(stepsBetween(rows, theirs.get(file) ?? [])).map((run): Change => {
      // A line that is added right after those of a comment answers it too.
      const touches = ([first, last]: [number, number]) =>
        run.some(({ marker, old }) =>
          marker === '-' ? old >= first && old <= last : marker === '+' && old > first && old <= last + 1,
        );
      const answers = places.filter((place) => place.rows && touches(place.rows)).map(({ comment }) => comment);
      return { file, lines: run.map(({ marker, text }) => marker + text), answers };
    });
  });
  const answered = new Set(changes.flatMap(({ answers }) => answers));
  return { before, after, changes, unanswered: comments.filter((comment) => !answered.has(comment)) };
}

/** What others said of a patch's lines, on it and on its later versions short of `end`. */
function commentsOn(patch: Patch, end?: Patch): Comment[] {
  const comments = [...patch.untouched];
  for (let one: Patch | undefined = patch; one && (one === patch || one !== end); one = end && one.later)
    comments.push(...one.comments);
  return comments.filter(({ author }) => !author || !patch.submitter || !samePerson(author, patch.submitter));
}

/** In the order of the new version, and then the patches that it has dropped. */
export function compareSeries(from: Series, to: Series): PatchComparison[] {
  const [earlier, later] = [wholeSeries(from), wholeSeries(to)];
  const descends = (old: Patch, patch: Patch) => {
    let one: Patch | undefined = patch;
    while (one && one !== old) one = one.earlier;
    return one === old;
  };
  const pairs = pair(earlier, later, [descends, ...likenesses, samePlace]);
  const kept = new Set(pairs.values());
  return [
    ...later.map((after) => {
      const before = pairs.get(after);
      if (!before) return { after, changes: [], unanswered: [] };
      return comparePatches(
        before,
        after,
        commentsOn(before, before !== after && descends(before, after) ? after : undefined),
      );
    }),
    ...earlier
      .filter((old) => !kept.has(old))
      .map((before) => ({ before, changes: [], unanswered: commentsOn(before) })),
  ];
}
