/** Writes series with the tags that they have collected, for `git am`. */
import { encodeWords } from 'nodemailer/lib/mime-funcs';
import type { Patch, Person, Series } from '../model.js';
import { formatDiff } from '../read/diff/format.js';
import { parseTrailer } from '../read/trailers.js';
import { latestSeries, type Result } from '../result.js';
import { indexOf, missingIndices, titleOf, wholeSeries } from '../series/group.js';
import { belongsInCommit, sameTrailer } from '../series/trailers.js';
import { droppedBy } from '../series/versions.js';
import { oneLine, ranges } from '../text.js';
import { formatSubject } from './points.js';

export const envelope = 'From tepui Mon Sep 17 00:00:00 2001';

const encode = (text: string): string => encodeWords(oneLine(text), 'Q', 52, true);

function address({ name, email = '' }: Person): string {
  const encoded = encode(name);
  return `${encoded.includes('=?') ? encoded : `"${encoded.replace(/["\\]/g, '\\$&')}"`} <${oneLine(email)}>`;
}

/** A tag that its giver has withdrawn leaves the commit message too. */
function withoutWithdrawn({ description, ignoredTrailers }: Patch): string {
  const withdrawn = ignoredTrailers.filter(({ trailer }) => trailer.via === 'commit');
  const isWithdrawn = (line: string) => {
    const found = withdrawn.length > 0 ? parseTrailer(line) : undefined;
    return found !== undefined && withdrawn.some(({ trailer }) => sameTrailer(trailer, found));
  };
  return description
    .split('\n')
    .filter((line) => !isWithdrawn(line))
    .join('\n')
    .trimEnd();
}

function commitMessage(patch: Patch): string {
  const description = withoutWithdrawn(patch);
  const collected = patch.trailers.filter((trailer) => trailer.via !== 'commit' && belongsInCommit(trailer));
  const added = collected.map(({ key, value }) => oneLine(`${key}: ${value}`)).join('\n');
  const lastParagraph = description.split('\n\n').at(-1) ?? '';
  const gap = lastParagraph.split('\n').some((line) => parseTrailer(line)) ? '\n' : '\n\n';
  // Git would take these lines for the start of the next message, or of the diff.
  return (description + gap + added)
    .replace(/^\n+/, '')
    .trimEnd()
    .replace(/^(?=From \S.* \d\d:\d\d|---(?:\s*$| \S)|diff -|Index: )/gm, ' ');
}

function formatPatch(patch: Patch): string {
  const { author, authorDate, message, recovered, files } = patch;
  const from = `From: ${address(author ?? { name: 'unknown' })}`;
  return [
    envelope,
    from,
    ...(authorDate === undefined ? [] : [`Date: ${authorDate}`]),
    `Subject: ${encode(formatSubject(patch))}`,
    ...(message.id?.includes('@') && !recovered ? [`Message-ID: <${oneLine(message.id)}>`] : []),
    'MIME-Version: 1.0',
    'Content-Type: text/plain; charset=UTF-8',
    'Content-Transfer-Encoding: 8bit',
    '',
    // Git reads headers from the start of the body, up to a blank line.
    ...(/^(?:(?:From|Subject|Date):|\[PATCH\])/i.test(patch.description) ? [from, ''] : []),
    commitMessage(patch),
    '---',
    `${formatDiff(files)}\n`,
  ].join('\n');
}

export function* formatMbox(result: Result): Generator<string> {
  for (const series of latestSeries(result)) {
    for (const patch of wholeSeries(series).filter(({ recovered, files }) => !recovered || files.length > 0))
      yield formatPatch({ ...patch, subject: { ...patch.subject, version: series.version } });
  }
}

function patchWarnings({ damage, recovered, author, ignoredTrailers, objections }: Patch): string[] {
  return [
    ...damage.filter(({ lossy }) => lossy).map(({ message }) => message),
    ...(recovered ? ['it is known only from a quotation'] : []),
    ...(author?.email === undefined ? ["the author's address is unknown"] : []),
    ...ignoredTrailers.map(({ trailer, reason }) => `left out ${trailer.key}: ${trailer.value}, as ${reason}`),
    ...objections.map(({ author: who, text }) => `${who?.name ?? 'someone'} objects: "${text}"`),
  ];
}

function seriesWarnings(series: Series): string[] {
  const missing = missingIndices(series);
  // Patches that come without the rest may also be a whole version, of which some mail was lost.
  const isMixed = series.inherited.length > 0 && (series.patches.length > 1 || !series.patches[0].replacesInThread);
  return [
    ...(missing.length > 0 ? [`${missing.length} of its ${series.total} patches are missing`] : []),
    ...(isMixed ? [`the version before stands in for ${ranges(series.inherited.map(indexOf))}`] : []),
    ...droppedBy(series).map(({ subject }) => `only the version before has "${subject.title}"`),
    ...[series.cover ?? [], wholeSeries(series)]
      .flat()
      .flatMap((patch) => patchWarnings(patch).map((warning) => `patch ${indexOf(patch)}: ${warning}`)),
  ];
}

/** Why the mbox may not be the series as it was sent, and each patch and tag that it leaves out. */
export function mboxWarnings(result: Result): string[] {
  return [
    ...[...result.numbers.keys()].flatMap((series) =>
      seriesWarnings(series).map((warning) => `${titleOf(series)}: ${warning}`),
    ),
    ...result.setAside.map(({ message, reason }) => `${message.subject}: left out, as ${reason}`),
  ].map(oneLine);
}
