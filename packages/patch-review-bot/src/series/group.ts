/** Sorts patches and cover letters into series: by their threads where they have them, or else by their subjects. */
import type { Patch, Series } from '../model.js';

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

export const titleOf = (series: Series): string => postedIn(series)[0].subject.title;

function hasRoom(series: Series, patch: Patch): boolean {
  if (series.total !== totalOf(patch) || series.part !== patch.subject.part) return false;
  return !postedIn(series).some((member) => indexOf(member) === indexOf(patch));
}

/** Only mail has a date of sending and a sender; `git format-patch` and a quotation have neither. */
const wasMailed = ({ message, recovered }: Patch): boolean => message.id !== undefined && !recovered && !message.commit;

const sentAt = (patch: Patch): number => (wasMailed(patch) ? (patch.message.date?.getTime() ?? 0) : 0);

function postingKey(patch: Patch): string {
  const { version = 1, total, part } = patch.subject;
  return [wasMailed(patch) ? patch.submitter?.email : '', version, total, part].join();
}

export function groupIntoSeries(patches: readonly Patch[]): Series[] {
  const all: Series[] = [];
  const byThread = new Map<string, Series>();
  const byPosting = new Map<string, Series>();

  for (const patch of patches.toSorted((a, b) => sentAt(a) - sentAt(b))) {
    const { subject, message } = patch;
    const thread = [message.id ?? [], message.references].flat();
    const threaded = thread.map((id) => byThread.get(id)).find((series) => series !== undefined);
    // A version is often marked on the cover letter alone.
    const sameVersion = subject.version === undefined || subject.version === (threaded?.version ?? 1);
    const recent = byPosting.get(postingKey(patch));
    const isRecent = recent && !message.commit && sentAt(patch) - sentAt(postedIn(recent)[0]) <= postingWindow;

    let series = [sameVersion ? threaded : undefined, isRecent ? recent : undefined].find(
      (candidate) => candidate && hasRoom(candidate, patch),
    );
    if (!series) {
      series = { version: subject.version, part: subject.part, total: totalOf(patch), patches: [], inherited: [] };
      all.push(series);
    }
    if (indexOf(patch) === 0) series.cover = patch;
    else series.patches.push(patch);

    byPosting.set(postingKey(patch), series);
    if (message.id !== undefined) byThread.set(message.id, series);
    // Siblings find each other through their parent, even when it is missing.
    const parent = message.references.at(0);
    if (parent !== undefined && !byThread.has(parent)) byThread.set(parent, series);
  }
  for (const series of all) series.patches.sort((a, b) => indexOf(a) - indexOf(b));
  return all;
}
