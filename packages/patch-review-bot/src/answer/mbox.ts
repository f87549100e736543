/** Writes series with the tags that they have collected, for `git am`. */
import { encodeWords } from 'nodemailer/lib/mime-funcs';
import type { Patch, Person } from '../model.js';
import { formatDiff } from '../read/diff/format.js';
import { parseTrailer } from '../read/trailers.js';
import { latestSeries, type Result } from '../result.js';
import { indexOf, missingIndices, titleOf, wholeSeries } from '../series/group.js';
import { belongsInCommit } from '../series/trailers.js';
import { oneLine } from '../text.js';
import { formatSubject } from './points.js';

export const envelope = 'From tepui Mon Sep 17 00:00:00 2001';

const encode = (text: string): string => encodeWords(oneLine(text), 'Q', 52, true);

function address({ name, email = '' }: Person): string {
  const encoded = encode(name);
  return `${encoded.includes('=?') ? encoded : `"${encoded.replace(/["\\]/g, '\\$&')}"`} <${oneLine(email)}>`;
}

function commitMessage({ description, trailers }: Patch): string {
  const collected = trailers.filter((trailer) => trailer.via !== 'commit' && belongsInCommit(trailer));
  const added = collected.map(({ key, value }) => oneLine(`${key}: ${value}`)).join('\n');
  const lastParagraph = description.split('\n\n').at(-1) ?? '';
  const gap = lastParagraph.split('\n').some((line) => parseTrailer(line)) ? '\n' : '\n\n';
  // Git would take these lines for the start of the next message, or of the diff.
  return (description + gap + added).trim().replace(/^(?=From \S.* \d\d:\d\d|---(?:\s*$| \S)|diff -|Index: )/gm, ' ');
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
    for (const patch of wholeSeries(series))
      yield formatPatch({ ...patch, subject: { ...patch.subject, version: series.version } });
  }
}

/** Why the mbox may not be the series as it was sent. */
export function mboxWarnings(result: Result): string[] {
  return latestSeries(result).flatMap((series) => {
    const missing = missingIndices(series);
    const losses = wholeSeries(series).flatMap((patch) => [
      ...patch.damage.filter(({ lossy }) => lossy).map(({ message }) => `patch ${indexOf(patch)}: ${message}`),
      ...(patch.author?.email === undefined ? [`patch ${indexOf(patch)}: the author's address is unknown`] : []),
    ]);
    const gaps = missing.length > 0 ? [`${missing.length} of its ${series.total} patches are missing`] : [];
    return [...gaps, ...losses].map((warning) => oneLine(`${titleOf(series)}: ${warning}`));
  });
}
