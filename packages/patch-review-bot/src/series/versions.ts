/** Links each series to its version before, and carries over what still holds. */
import type { Comment, Patch, Series } from '../model.js';
import { formatDiffLine } from '../read/diff/format.js';
import { squeeze } from '../text.js';
import { indexOf, missingIndices, postedIn, wholeSeries } from './group.js';
import { addTrailer, belongsInCommit } from './trailers.js';

export function linkVersions(all: readonly Series[]): void {
  const latest = new Map<string, Series>();
  const byMessage = new Map<string | undefined, Series>();
  for (const series of all.toSorted((a, b) => (a.version ?? 1) - (b.version ?? 1))) {
    const posted = postedIn(series);
    const titled = posted.filter(({ subject }) => subject.title !== '');
    const keys = titled.map(({ author, subject }) => `${author?.name ?? ''}\n${subject.title.toLowerCase()}`);
    const answered = byMessage.get(posted[0].message.references.at(0) ?? '');
    const isLater = answered && (series.version ?? 1) > (answered.version ?? 1);
    series.previous = keys.map((key) => latest.get(key)).find(Boolean) ?? (isLater ? answered : undefined);
    if (series.previous) succeed(series, series.previous);
    for (const key of keys) latest.set(key, series);
    for (const { message } of posted) byMessage.set(message.id, series);
  }
}

function succeed(series: Series, previous: Series): void {
  const earlier = wholeSeries(previous);
  const partial = isPartialReroll(series, previous);
  if (partial) {
    const missing = missingIndices(series);
    series.inherited.push(...earlier.filter((patch) => missing.includes(indexOf(patch))));
  }
  for (const patch of series.patches) {
    const sameTitle = earlier.find(({ subject }) => subject.title === patch.subject.title);
    const old = sameTitle ?? earlier.find((other) => indexOf(other) === indexOf(patch) && shareFile(other, patch));
    if (!old) continue;
    const unchanged = changes(old) === changes(patch);
    for (const trailer of old.trailers) {
      const stillHolds = unchanged ? trailer.via !== 'commit' : partial && trailer.via === 'cover';
      if (stillHolds && belongsInCommit(trailer)) addTrailer(patch, { ...trailer, via: 'earlier-version' });
    }
    patch.untouched.push(...[...old.untouched, ...old.comments].filter((comment) => isUntouched(comment, patch)));
  }
}

/** Whether single patches were sent again, into the thread of the series or marked as a resend, to replace theirs. */
function isPartialReroll(series: Series, previous: Series): boolean {
  const thread = [previous.cover ?? [], wholeSeries(previous)].flat().map(({ message }) => message.id);
  const replaces = ({ subject, message }: Patch) =>
    subject.resend || message.references.some((id) => thread.includes(id));
  return !series.cover && series.total === previous.total && series.patches.every(replaces);
}

const shareFile = (a: Patch, b: Patch): boolean =>
  a.files.some(({ path }) => b.files.some((file) => file.path === path));

/** What a patch changes, whatever it was rebased on. */
function changes({ files }: Patch): string {
  const lines = files.flatMap(({ path, binary, header, hunks }) => [
    path,
    ...(binary ? header : []),
    ...hunks.flatMap((hunk) => hunk.lines.filter(({ marker }) => marker !== ' ').map(formatDiffLine)),
  ]);
  return lines.join('\n');
}

function isUntouched({ file, code }: Comment, patch: Patch): boolean {
  const hunks = patch.files.find(({ path }) => path === file)?.hunks ?? [];
  const lines = hunks.flatMap((hunk) => hunk.lines.filter(({ marker }) => marker !== '-').map(({ text }) => text));
  const text = file === null ? patch.description : lines.join('');
  return code.length > 0 && squeeze(text).includes(squeeze(code.join('')));
}
