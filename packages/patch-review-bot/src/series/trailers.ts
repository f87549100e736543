/** Decides which patches a tag belongs on, and whether it counts. */
import type { Patch, Series, Trailer } from '../model.js';
import { formatPerson, samePerson } from '../read/person.js';
import type { SpokenTag } from './discussion.js';
import { indexOf } from './group.js';
import { inScope } from './tags.js';

/** A reviewer's tag that we have only seen quoted is hearsay. */
export const belongsInCommit = ({ source, via }: Trailer): boolean => source === 'given' || via === 'commit';

function sameTrailer(a: Trailer, b: Trailer): boolean {
  if (a.key.toLowerCase() !== b.key.toLowerCase()) return false;
  return (a.person?.name ?? a.value) === (b.person?.name ?? b.value);
}

export function addTrailer({ trailers }: Patch, trailer: Trailer): void {
  const known = trailers.findIndex((other) => sameTrailer(other, trailer));
  if (known < 0) trailers.push(trailer);
  else if (!belongsInCommit(trailers[known]) && belongsInCommit(trailer)) trailers[known] = trailer;
}

/** Hands out a tag from a reply to `target`, which is the cover letter of the series or one of its patches. */
export function applyTag(series: Series, target: Patch, { scope, speaker, quoted, ...tag }: SpokenTag): void {
  const onCover = target === series.cover;
  const reach = scope ?? (onCover ? { except: [] } : { only: [indexOf(target)], except: [] });
  for (const patch of series.patches.filter((candidate) => inScope(reach, indexOf(candidate)))) {
    const via = patch === target ? 'reply' : onCover ? 'cover' : 'series';
    const trailer: Trailer = { ...tag, source: quoted ? 'quoted' : 'given', via };
    if (quoted || !tag.person || !speaker || samePerson(tag.person, speaker)) addTrailer(patch, trailer);
    else if (!patch.trailers.some((known) => sameTrailer(known, trailer))) {
      patch.ignoredTrailers.push({ trailer, reason: `it was sent by ${formatPerson(speaker)}` });
    }
  }
}

/** Which of the required trailers a patch lacks. `A|B` asks for either. Authors cannot review their own work. */
export function lackedTrailers({ trailers, author }: Patch, required: readonly string[]): string[] {
  const isOwnReview = ({ key, person }: Trailer) =>
    /^(?:Reviewed|Acked)-by$/.test(key) && person !== undefined && author !== undefined && samePerson(person, author);
  const present = trailers
    .filter((tag) => belongsInCommit(tag) && !isOwnReview(tag))
    .map(({ key }) => key.toLowerCase());
  return required.filter((keys) => !keys.split('|').some((key) => present.includes(key.toLowerCase())));
}
