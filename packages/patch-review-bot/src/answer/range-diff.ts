/** The differences between two versions of each series, as data and as text. */
import { inputError } from '../errors.js';
import type { Patch, Series } from '../model.js';
import type { CommentReport, PatchDiff, RangeDiff } from '../report.js';
import type { Result } from '../result.js';
import { indexOf, missingIndices, titleOf, versionName } from '../series/group.js';
import { compareSeries, type PatchComparison } from '../series/range-diff.js';
import { versionsOf } from '../series/versions.js';
import { indent, oneLine, printable, ranges } from '../text.js';
import { comment } from './json.js';

/** Which versions `rangeDiff` compares, each by its name, such as `2` or `5.1`. */
export interface VersionRange {
  /** By default, the one before `to`. */
  readonly from?: string | number;
  /** By default, the latest. */
  readonly to?: string | number;
}

/** A name that was used twice stands for its later posting. */
function choose(versions: readonly Series[], { from, to }: VersionRange): [Series, Series] | undefined {
  const last = (among: readonly Series[], name: VersionRange['to']) =>
    among.findLastIndex((one) => name === undefined || versionName(one) === `${name}`.replace(/^v/i, ''));
  const end = last(versions, to);
  const start = last(versions.slice(0, Math.max(end, 0)), from);
  return start < 0 ? undefined : [versions[start], versions[end]];
}

function patchDiff({ before, after, changes, unanswered }: PatchComparison): PatchDiff {
  const side = (patch: Patch | undefined) =>
    patch ? { index: indexOf(patch), title: patch.subject.title || null } : null;
  const kept = changes.length > 0 ? 'changed' : 'same';
  return {
    status: before && after ? kept : before ? 'dropped' : 'added',
    before: side(before),
    after: side(after),
    changes: changes.map(({ file, lines, answers }) => ({ file, lines, answers: answers.map(comment) })),
    unanswered: unanswered.map(comment),
  };
}

export function toRangeDiff({ numbers }: Result, range: VersionRange): RangeDiff {
  const latest = [...numbers.keys()];
  // Two revision ranges, or two folders of patches, need not say that they are versions of one series.
  const areGiven =
    latest.length === 2 && latest.every(({ previous }) => !previous) && (range.from ?? range.to) === undefined;
  const histories = areGiven ? [latest] : latest.map(versionsOf);
  const series = histories.flatMap((versions) => {
    const ends = choose(versions, range);
    if (!ends) return [];
    const [from, to] = ends.map((one) => ({ version: versionName(one), missing: missingIndices(one) }));
    const number = numbers.get(versions[versions.length - 1]) ?? 0;
    return [{ number, title: titleOf(ends[1]) || null, from, to, patches: compareSeries(...ends).map(patchDiff) }];
  });
  if (series.length > 0) return { version: 1, series };
  const known =
    histories.length === 1 ? `; this one has ${histories[0].map((one) => `v${versionName(one)}`).join(', ')}` : '';
  throw inputError('--range-diff', `no series has two such versions to compare${known}`);
}

const signs = { same: '=', changed: '!', added: '>', dropped: '<' };

function commentText(label: string, { author, file, line, text }: CommentReport): string {
  const place = file === null ? 'the commit message' : `${file}${line === null ? '' : `:${line}`}`;
  return `${oneLine(`${label} ${author.name ?? 'someone'}, on ${place}:`)}\n${indent(text, '  | ')}`;
}

function patchText({ status, before, after, changes, unanswered }: PatchDiff): string {
  const details = [
    ...changes.flatMap(({ file, lines, answers }) => [
      `## ${oneLine(file ?? 'Commit message')}`,
      ...lines,
      ...answers.map((one) => commentText('Answers', one)),
    ]),
    ...unanswered.map((one) => commentText('No change for', one)),
  ];
  const heading = `${before?.index ?? '-'} ${signs[status]} ${after?.index ?? '-'}  ${oneLine((after ?? before)?.title ?? '')}`;
  return [heading, ...details.map((text) => indent(text, '    '))].join('\n');
}

/** The comparison as `tepui review --range-diff` prints it. */
export function formatRangeDiff({ series }: RangeDiff): string {
  const texts = series.map(({ title, from, to, patches }) => {
    const gaps = [from, to].flatMap(({ version, missing }) =>
      missing.length > 0 ? `; v${version} is missing ${ranges(missing)}` : [],
    );
    const heading = `Series: ${oneLine(title ?? '(no subject)')} (v${from.version} to v${to.version}${gaps.join('')})`;
    return `${[heading, ...patches.map(patchText)].join('\n')}\n`;
  });
  return printable(texts.join('\n'));
}
