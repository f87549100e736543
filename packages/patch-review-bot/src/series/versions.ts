/** Links each series to its version before, in the order of their sending. */
import type { Comment, Patch, Series } from '../model.js';
import { squeeze } from '../text.js';
import { titleKey } from './compare.js';
import { compareVersions, indexOf, postedIn, sentAt, wholeSeries } from './group.js';
import { changeIdOf, linkTo, type Answered, type Link } from './succession.js';

/** How many of the latest series with some title or file are tried, so that a common one costs no quadratic time. */
const candidatesPerKey = 8;

const titlesOf = (patches: readonly Patch[]): string[] => patches.map(titleKey).filter(Boolean);

/** In the order of sending. One with no date goes before the later versions that share a title with it, or else last. */
function inOrder(all: readonly Series[]): Series[] {
  const dateOf = (series: Series) => sentAt(postedIn(series)[0]);
  const dated = new Map<string, Series[]>();
  for (const series of all.filter((one) => dateOf(one) !== undefined)) {
    for (const title of titlesOf(postedIn(series)))
      dated.set(title, [...(dated.get(title) ?? []).slice(-candidatesPerKey), series]);
  }
  const timeOf = (series: Series) => {
    const later = () =>
      titlesOf(postedIn(series))
        .flatMap((title) => dated.get(title) ?? [])
        .filter((other) => compareVersions(other, series) > 0);
    return dateOf(series) ?? Math.min(Number.MAX_VALUE, ...later().flatMap((other) => dateOf(other) ?? []));
  };
  const times = new Map(all.map((series) => [series, timeOf(series)]));
  return all.toSorted((a, b) => (times.get(a) ?? 0) - (times.get(b) ?? 0) || compareVersions(a, b));
}

export function linkVersions(all: readonly Series[], answered: Answered): void {
  const byKey = new Map<string, Series[]>();
  const owners = new Map<Patch | undefined, Series>();
  const successors = new Map<Series, Series>();
  const latest = (series: Series) => {
    let head = series;
    for (let next = successors.get(head); next; next = successors.get(head)) head = next;
    if (head !== series) successors.set(series, head);
    return head;
  };

  for (const series of inOrder(all)) {
    const posted = postedIn(series);
    const sender = posted[0].submitter?.name ?? '';
    const keys = new Set([
      ...titlesOf(posted),
      ...[changeIdOf(series) ?? []].flat(),
      ...series.patches.map(({ files }) => `${sender}\n${files.at(0)?.path ?? ''}`),
    ]);
    const threads = new Set(posted.flatMap((patch) => owners.get(answered(patch)) ?? []).map(latest));
    const candidates = new Set([...threads, ...[...keys].flatMap((key) => byKey.get(key) ?? []).map(latest)]);
    const links = [...candidates].flatMap(
      (previous) => linkTo(previous, series, threads.has(previous) ? answered : undefined) ?? [],
    );
    const best = links.reduce<Link | undefined>(
      (most, link) => (most && most.strength > link.strength ? most : link),
      undefined,
    );
    if (best) {
      succeed(series, best, threads.has(best.previous));
      successors.set(best.previous, series);
    }
    for (const key of keys) byKey.set(key, [...(byKey.get(key) ?? []), series].slice(-candidatesPerKey));
    for (const patch of posted) owners.set(patch, series);
  }
}

function succeed(series: Series, { previous, pairs, isPartial }: Link, isInThread: boolean): void {
  series.previous = previous;
  for (const [patch, old] of pairs) {
    [patch.earlier, old.later] = [old, patch];
    if (!isPartial) continue;
    patch.subject = { ...patch.subject, index: indexOf(old), total: previous.total };
    patch.replacesInThread = isInThread;
  }
  if (!isPartial) return;
  series.total = previous.total;
  for (const old of wholeSeries(previous)) if (!old.later) series.inherited.push(old);
}

/** The patches of the version before that this one does not have. */
export function droppedBy(series: Series): Patch[] {
  const kept = new Set(
    wholeSeries(series).flatMap((patch) => [patch, series.patches.includes(patch) ? patch.earlier : undefined]),
  );
  return series.previous ? wholeSeries(series.previous).filter((old) => !kept.has(old)) : [];
}

/** A series and its versions before, oldest first. */
export function versionsOf(series: Series): Series[] {
  const versions: Series[] = [];
  for (let one: Series | undefined = series; one; one = one.previous) versions.push(one);
  return versions.reverse();
}

/** Passes each comment on to the later versions of its patch, for as long as its lines stay the same. */
export function noteUntouched(patch: Patch): void {
  let comments = patch.comments;
  for (let next = patch.later; next && comments.length > 0; next = next.later) {
    const version = next;
    comments = comments.filter((comment) => isUntouched(comment, version));
    next.untouched.push(...comments);
  }
}

function isUntouched({ file, code }: Comment, patch: Patch): boolean {
  const hunks = patch.files.find(({ path }) => path === file)?.hunks ?? [];
  const lines = hunks.flatMap((hunk) => hunk.lines.filter(({ marker }) => marker !== '-').map(({ text }) => text));
  const text = file === null ? patch.description : lines.join('');
  return code.length > 0 && squeeze(text).includes(squeeze(code.join('')));
}
