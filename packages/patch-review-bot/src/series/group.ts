/** Sorts patches and cover letters into series: by their threads where they have them, or else by their subjects. */
import type { Patch, Series } from '../model.js';
import { sameAddress } from '../read/person.js';

export const indexOf = ({ subject }: Patch): number => subject.index ?? 1;
const totalOf = ({ subject }: Patch): number => subject.total ?? 1;

/** Patches of one series that are not threaded are sent within this time. */
const postingWindow = 60 * 60 * 1000;

/** The cover letter, then the patches. */
export const postedIn = ({ cover, patches }: Series): Patch[] => (cover ? [cover, ...patches] : patches);

/** All that a series consists of, in order. */
export const wholeSeries = ({ patches, inherited }: Series): Patch[] =>
  [...patches, ...inherited].sort((a, b) => indexOf(a) - indexOf(b));

export function missingIndices(series: Series): number[] {
  const present = new Set(wholeSeries(series).map(indexOf));
  return Array.from({ length: series.total }, (_, at) => at + 1).filter((index) => !present.has(index));
}

/** Patches that are sent again by themselves leave the series its title. */
export function titleOf(series: Series): string {
  let whole = series;
  while (whole.previous && whole.inherited.length > 0) whole = whole.previous;
  return postedIn(whole)[0].subject.title;
}

type Versioned = Pick<Series, 'version' | 'revision'>;

export const compareVersions = (a: Versioned, b: Versioned): number =>
  (a.version ?? 1) - (b.version ?? 1) || (a.revision ?? 0) - (b.revision ?? 0);

export const versionName = ({ version = 1, revision }: Versioned): string =>
  revision === undefined ? `${version}` : `${version}.${revision}`;

/** Only mail has a date of sending and a sender; `git format-patch` and a quotation have neither. */
const wasMailed = ({ message, recovered }: Patch): boolean =>
  message.id !== undefined && !recovered && !message.commit && !message.isFormatted;

export const sentAt = (patch: Patch): number | undefined =>
  wasMailed(patch) ? patch.message.date?.getTime() : undefined;

export const isSoonAfter = (patch: Patch, other: Patch): boolean =>
  Math.abs((sentAt(patch) ?? sentAt(other) ?? 0) - (sentAt(other) ?? sentAt(patch) ?? 0)) <= postingWindow;

/** Whether a patch can be one of a series: it fills a gap, and is from the same sender. */
function hasRoom(series: Series, patch: Patch): boolean {
  const members = postedIn(series);
  const [{ submitter, subject }] = members;
  if (series.total !== totalOf(patch) || series.part !== patch.subject.part) return false;
  const isStranger =
    wasMailed(patch) &&
    wasMailed(members[0]) &&
    submitter &&
    patch.submitter &&
    !sameAddress(submitter, patch.submitter);
  const isOtherTree =
    subject.branch !== undefined && patch.subject.branch !== undefined && subject.branch !== patch.subject.branch;
  return !isStranger && !isOtherTree && !members.some((member) => indexOf(member) === indexOf(patch));
}

function add(series: Series, patch: Patch): void {
  if (indexOf(patch) === 0) series.cover = patch;
  else series.patches.push(patch);
}

/** How many series under one message are tried for a patch. */
const candidates = 8;

function remember(lists: Map<string, Series[]>, key: string | undefined, series: Series): void {
  const known = lists.get(key ?? '') ?? [];
  if (key !== undefined && !known.includes(series)) lists.set(key, [series, ...known.slice(0, candidates)]);
}

/** A patch joins the series of a message above it or, since that may be missing, of another answer to its parent. */
function groupByThread(patches: readonly Patch[]): Series[] {
  const all: Series[] = [];
  const byMember = new Map<string, Series[]>();
  const byParent = new Map<string, Series[]>();
  for (const patch of patches) {
    const { subject, message } = patch;
    const parent = message.references.at(0);
    const siblings = [message.id, parent].flatMap((id) => byParent.get(id ?? '') ?? []);
    const above = message.references.map((id) => byMember.get(id) ?? []);
    const related = [
      above.slice(0, 1),
      siblings.filter((one) => isSoonAfter(patch, postedIn(one)[0])),
      above.slice(1),
    ].flat(2);
    // A version is often marked on the cover letter alone.
    const isSameVersion = (series: Series) => subject.version === undefined || compareVersions(subject, series) === 0;
    let series = related.find((one) => isSameVersion(one) && hasRoom(one, patch));
    if (!series) {
      const { version, revision, part } = subject;
      all.push((series = { version, revision, part, total: totalOf(patch), patches: [], inherited: [] }));
    }
    add(series, patch);
    if (!patch.recovered) remember(byMember, message.id, series);
    remember(byParent, parent, series);
  }
  return all;
}

export function groupIntoSeries(patches: readonly Patch[]): Series[] {
  const ids = new Set(patches.flatMap(({ message, recovered }) => (recovered ? [] : (message.id ?? []))));
  const byPosting = new Map<string, Series>();
  const all: Series[] = [];
  // Quotations come last, so that they fill only the gaps that the patches themselves leave.
  const inOrder = patches.toSorted(
    (a, b) => Number(a.recovered) - Number(b.recovered) || (sentAt(a) ?? 0) - (sentAt(b) ?? 0),
  );
  for (const piece of groupByThread(inOrder)) {
    const members = postedIn(piece);
    const [first] = members;
    const key = [
      wasMailed(first) ? first.submitter?.email : first.recovered && first.submitter?.name,
      versionName(piece),
      piece.total,
    ].join();
    // A piece that answers some other patch is not a stray of this posting.
    const isLoose =
      !first.message.commit && !members.every(({ message }) => message.references.some((id) => ids.has(id)));
    const fits = (series: Series) =>
      isSoonAfter(first, postedIn(series)[0]) && members.every((patch) => hasRoom(series, patch));
    const recent = byPosting.get(key);
    const series = isLoose && recent && fits(recent) ? recent : undefined;
    if (series) for (const patch of members) add(series, patch);
    else all.push(piece);
    if (!first.message.commit) byPosting.set(key, series ?? piece);
  }
  for (const series of all) series.patches.sort((a, b) => indexOf(a) - indexOf(b));
  return all;
}
