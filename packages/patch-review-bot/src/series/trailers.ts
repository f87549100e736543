/** What a patch's tags amount to. */
import type { Patch, Trailer } from '../model.js';
import { sameName, samePerson } from '../read/person.js';

/** A reviewer's tag that we have only seen quoted is hearsay. */
export const belongsInCommit = ({ source, via }: Trailer): boolean => source === 'given' || via === 'commit';

/** A commit is named by as many digits as its writer likes. */
const referent = (value: string): string => /^[\da-f]{7}(?=[\da-f]*\b)/.exec(value)?.[0] ?? value;

export function sameTrailer(a: Pick<Trailer, 'key' | 'value' | 'person'>, b: typeof a): boolean {
  if (a.key.toLowerCase() !== b.key.toLowerCase()) return false;
  if (!a.person || !b.person) return referent(a.value) === referent(b.value);
  return a.person.name === b.person.name || sameName(a.person, b.person);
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
