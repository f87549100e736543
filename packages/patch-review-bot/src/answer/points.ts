/** What the bot has to say, in the form that every kind of answer starts from. */
import { formatComparison } from '@tepui/shader-db';
import { createHash } from 'node:crypto';
import type { Finding, Patch, Series } from '../model.js';
import type { Measurement } from '../report.js';
import type { Result } from '../result.js';
import { addedLine } from '../review/added-line.js';
import { isAtLeast } from '../review/severity.js';
import { wholeSeries } from '../series/group.js';
import { oneLine, plural, squeeze } from '../text.js';

export interface Point {
  readonly patch: Patch;
  readonly finding: Finding;
  /** The same on a rerun, and after a rebase. */
  readonly fingerprint: string;
}

const digest = (parts: readonly unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);

function pointsOn(patch: Patch): Point[] {
  const seen = new Map<string, number>();
  return patch.findings.map((finding) => {
    const about = addedLine(patch, finding)?.text ?? patch.subject.title;
    const key = digest([finding.rule, finding.file, squeeze(about), finding.message]);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return { patch, finding, fingerprint: digest([key, seen.get(key)]) };
  });
}

/** A measurement is told once, on the cover letter or else on the last patch. */
export function pointsOnSeries(series: Series, measurement: Measurement | undefined): Point[] {
  const points = [series.cover ?? [], measurement ? wholeSeries(series) : series.patches].flat().flatMap(pointsOn);
  if (!measurement) return points;
  const { statistics, newFailures, gaps } = measurement;
  const finding = {
    rule: 'measurement',
    severity: 'note',
    file: null,
    line: null,
    ...describeMeasurement(measurement),
  } as const;
  // Compile time differs on every run, and is no news.
  const fingerprint = digest([statistics?.statistics, statistics?.lost, newFailures, gaps.length]);
  return [...points, { patch: series.cover ?? series.patches[series.patches.length - 1], finding, fingerprint }];
}

/** The points that are severe enough to be posted. The outcome of a measurement, which was asked for, is no mere note. */
export function pointsToPost({ configs, measurements }: Result, series: Series): Point[] {
  const least = configs.get(series)?.post ?? 'warning';
  return pointsOnSeries(series, measurements.get(series)).filter(({ finding }) =>
    isAtLeast(finding.rule === 'measurement' ? 'warning' : finding.severity, least),
  );
}

/** The points in groups that share a key, each group where its first point was. */
export function groupPoints(points: readonly Point[], keyOf: (point: Point) => string): Point[][] {
  const groups = new Map<string, Point[]>();
  for (const point of points) {
    const group = groups.get(keyOf(point));
    if (group) group.push(point);
    else groups.set(keyOf(point), [point]);
  }
  return [...groups.values()];
}

export function describeMeasurement(measurement: Measurement): { message: string; details: string } {
  const { base, applied, newFailures, failingBefore, statistics, gaps } = measurement;
  const outcome = `${plural(newFailures.length, 'new failure')}, and ${failingBefore.length} from before`;
  return {
    message: `The series was ${applied ? '' : 'not '}measured on ${base.slice(0, 12)}${applied ? `: ${outcome}` : ''}.`,
    details: [...gaps, statistics ? formatComparison(statistics) : ''].join('\n').trim(),
  };
}

/** Tools collect `Key-by:` from anywhere in a reply, and the bot vouches for nothing. */
export const withoutTags = (text: string): string => text.replace(/(?<=[a-z])-by(?=\s*:)/gi, ' by');

export const describeFinding = ({ severity, message, rule }: Finding): string =>
  `${severity}: ${oneLine(message)} [${rule}]`;

export function formatSubject({ subject }: Patch): string {
  const { version, part, index, total, title } = subject;
  const tags = ['PATCH', version && `v${version}`, part && `(part${part})`, total && `${index ?? 1}/${total}`];
  return oneLine(`[${tags.filter(Boolean).join(' ')}] ${title}`);
}
