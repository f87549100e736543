/** Decides which patches of a series a tag is for, from what its words say and from what it answers. */
import type { Patch, Series } from '../model.js';
import { indexOf, wholeSeries } from './group.js';
import { resolve, type Span } from './words/scope.js';
import type { Tag } from './words/tags.js';

/** Each patch that the tag may be for, and the reason for any on which it cannot be written. */
export type Reach = Map<Patch, string | undefined>;

export function reachOf(tag: Tag, series: Series, target: Patch): Reach {
  const all = wholeSeries(series);
  const onCover = target === series.cover;
  const total = Math.max(series.total, ...all.map(indexOf));
  const answered = onCover && total === 1 ? 1 : indexOf(target);
  const named = (spans: readonly Span[]) => {
    const indices = resolve(spans, answered, total);
    return indices && all.filter((patch) => indices.has(indexOf(patch)));
  };
  const give = (patches: readonly Patch[], reason?: string): Reach => new Map(patches.map((patch) => [patch, reason]));

  const byDefault = onCover ? all : [target];
  const { scope, hint, part, reservation } = tag;
  const only = scope?.only ?? (scope ? undefined : hint?.only);
  const listed = only ? named(only) : scope ? all : byDefault;
  const excepted = named(tag.except);
  if (!listed || !excepted || (scope?.total ?? total) !== total) {
    return give(byDefault, 'the patches that it names do not fit this series');
  }
  const patches = listed.filter(
    (patch) => !excepted.includes(patch) && (scope !== undefined || byDefault.includes(patch)),
  );
  if (patches.length === 0 && !scope) return give(byDefault, 'the words before it are about other patches');
  if (patches.length <= 1 && total === 1) return give(patches);
  if (!tag.trailer.person && patches.length > 1) return give(patches, 'it is not clear which patch it is for');
  if (only || (!scope && !onCover)) return give(patches);

  // What is left is a tag for the whole series. Anything else that its message says may take from that.
  const reach = give(patches);
  const limit = part ?? reservation;
  const discussed = tag.discussed.flatMap((span) => named([span]) ?? []).filter((patch) => !excepted.includes(patch));
  for (const patch of patches) {
    if (limit !== undefined && (patch !== target || part !== undefined)) {
      reach.set(patch, `it may be for only a part of the series: "${limit}"`);
    } else if (scope ? patch !== target && discussed.includes(patch) : discussed.length > 0) {
      reach.set(patch, 'its message singles out some patches, and does not say that the tag is for this one');
    }
  }
  return reach;
}
