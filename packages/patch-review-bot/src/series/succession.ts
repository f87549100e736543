/**
 * Judges whether one series is a new version of another. A link hides the earlier version from `git am`, so it takes
 * good evidence, and only a series' own sender can make one. Where that is lacking, both series stay.
 */
import type { Patch, Series } from '../model.js';
import { sameAddress } from '../read/person.js';
import { isSimilar, likenesses, pair, samePlace, sameTitle, shareFile } from './compare.js';
import { compareVersions, indexOf, missingIndices, postedIn, wholeSeries } from './group.js';

/** The patch or cover letter that a patch was sent in answer to. */
export type Answered = (patch: Patch) => Patch | undefined;

export interface Link {
  readonly previous: Series;
  /** Each new patch with its version before. */
  readonly pairs: ReadonlyMap<Patch, Patch>;
  /** Only these patches were sent again, and the others stand. */
  readonly isPartial: boolean;
  /** Of two links, the stronger is taken. */
  readonly strength: number;
}

/** Whether the sender of `patch` has a say over `old`. */
function mayReplace(patch: Patch, old: Patch): boolean {
  const sender = patch.submitter ?? patch.author;
  const isOwner = [old.submitter, old.author].some((owner) => owner && sender && sameAddress(sender, owner));
  // Anybody can write a quotation, and a request on a forge is live for as long as it is open.
  const isHearsay = patch.recovered && !old.recovered;
  const isRequest = old.message.commit !== undefined && !old.message.commit.range;
  const isSameTree = patch.subject.branch === old.subject.branch && patch.subject.part === old.subject.part;
  return isOwner && !isHearsay && !isRequest && isSameTree;
}

/** The b4 tool gives all versions of a series one id, and writes it only in the first mail of a whole posting. */
export const changeIdOf = (series: Series): string | undefined =>
  /^change-id: (\d{8}-\S+)/m.exec(postedIn(series)[0].message.body)?.[1];

function wholeLink(previous: Series, series: Series, isInThread: boolean): Link | undefined {
  const earlier = wholeSeries(previous);
  const [first, oldFirst] = [series.patches.at(0), earlier.at(0) ?? previous.cover];
  if (!first || !oldFirst || !mayReplace(first, oldFirst)) return undefined;
  const [version, oldVersion] = [series.version ?? 1, previous.version ?? 1];
  // Numbering starts again after a request for comments, and a resend often has none.
  const restarts =
    (oldFirst.subject.isRfc === true && !first.subject.isRfc) || (first.subject.resend && series.version === undefined);
  if (version < oldVersion && !restarts) return undefined;

  const isNewer = compareVersions(series, previous) > 0;
  const isNext = isInThread || version === oldVersion + 1;
  const isMarked = isInThread || first.subject.resend;
  const covers = series.cover && previous.cover && (sameTitle(series.cover, previous.cover) ? 'same' : 'other');
  // People use a title such as "docs: Update" again and again, so without a mark or a version it proves nothing.
  const isSure = ([patch, old]: [Patch, Patch]) => {
    if (!sameTitle(old, patch)) return isNewer || isMarked || covers === 'same';
    if (isNewer) return isNext || shareFile(old, patch);
    return isInThread || isSimilar(old, patch) || ((isMarked || covers === 'same') && shareFile(old, patch));
  };
  const kept = [...pair(earlier, series.patches, likenesses)].filter(isSure).length;
  const share = kept / Math.max(earlier.length, 1);
  const overlaps =
    kept > 0 ||
    earlier.every((old) => old.files.length === 0) ||
    earlier.some((old) => series.patches.some((patch) => shareFile(old, patch)));

  const signs = isNewer
    ? [
        changeIdOf(series) !== undefined && changeIdOf(series) === changeIdOf(previous) && overlaps,
        covers === 'same' && overlaps,
        isInThread && overlaps && series.total >= previous.total,
        share > 0.5 && (covers !== 'other' || isNext || share === 1),
        share === 0.5 && covers !== 'other' && series.total > 1,
      ]
    : [covers === 'same' && share > 0.5, share === 1 && (covers !== 'other' || kept === series.patches.length)];
  if (!signs.includes(true)) return undefined;
  const strength = kept + Number(covers === 'same') + Number(isInThread) + Number(isNext) / 2 + share / 4;
  return { previous, pairs: pair(earlier, series.patches, [...likenesses, samePlace]), isPartial: false, strength };
}

/** The patch that one replaces which is sent again without the rest. `parent` is what it answers in the old thread. */
function replacedBy(patch: Patch, series: Series, previous: Series, parent: Patch | undefined): Patch | undefined {
  const earlier = wholeSeries(previous);
  const isNumbered = series.total > 1;
  const place = isNumbered ? patch : parent;
  const placed = earlier.find((old) => place && indexOf(old) === indexOf(place));
  const titled = earlier.filter((old) => sameTitle(old, patch));
  const old = placed && titled.includes(placed) ? placed : (titled.at(0) ?? placed);
  if (!old || (isNumbered && old !== placed) || !mayReplace(patch, old)) return undefined;

  // In a thread each patch counts its own versions, so v2 of one may follow v3 of another.
  const oldVersion = old.subject.version ?? 1;
  if ((series.version ?? (parent || patch.subject.resend ? Infinity : 1)) < oldVersion) return undefined;
  const isNewer = compareVersions(series, old.subject) > 0;
  if (titled.length > 0) {
    const isMarked = isNewer || patch.subject.resend;
    return parent || isSimilar(old, patch) || (isMarked && shareFile(old, patch)) ? old : undefined;
  }
  // With another title and no number, it may as well be a follow-up.
  return parent && (isNumbered || isSimilar(old, patch) || (isNewer && shareFile(old, patch))) ? old : undefined;
}

/** Some patches, sent again without the rest: under their numbers, or one alone with no number. */
function partialLink(previous: Series, series: Series, answered: Answered | undefined): Link | undefined {
  const isShort =
    series.total > 1 ? series.total === previous.total && missingIndices(series).length > 0 : previous.total > 1;
  // Numbered patches in a thread of their own are a whole version, of which the rest has not arrived.
  const hasOwnThread = !answered && series.total > 1 && postedIn(series)[0].message.references.length > 0;
  const isWhole = series.cover !== undefined || (!answered && changeIdOf(series) !== undefined);
  if (isWhole || !isShort || hasOwnThread || series.patches[0].message.commit) return undefined;

  const pairs = new Map<Patch, Patch>();
  for (const patch of series.patches) {
    const old = replacedBy(patch, series, previous, answered?.(patch));
    if (!old) return undefined;
    pairs.set(patch, old);
  }
  return { previous, pairs, isPartial: true, strength: pairs.size + Number(answered !== undefined) };
}

/** `answered` is given if the series was sent into the thread of `previous`, or of one of its earlier versions. */
export const linkTo = (previous: Series, series: Series, answered: Answered | undefined): Link | undefined =>
  partialLink(previous, series, answered) ?? wholeLink(previous, series, answered !== undefined);
