/** Checks that a tag such as `Fixes: HASH ("SUBJECT")` names a commit that the project has. */
import type { Patch } from '../model.js';
import type { NamedCommit, Revision } from './revision.js';

const words = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];

/** People shorten a subject, or mistype a word of it. That of another commit shares little with it. */
function isSameSubject(quoted: string, actual: string): boolean {
  const [said, known] = [words(quoted), new Set(words(actual))];
  return said.filter((word) => known.has(word)).length * 2 >= Math.min(said.length, known.size);
}

/** What is wrong with each commit that the message names under `key`. */
export function namedCommitFaults(key: string, patch: Patch, series: readonly Patch[], revision: Revision): string[] {
  const tags = [...patch.description.matchAll(/^([\w-]+): *(?:commit )?([\da-f]{6,64})\b(?: *[("']+(.*))?/gim)];
  // A backport keeps the tags that it had on the branch that it came from.
  const isBackport = /^\(cherry picked from commit /m.test(patch.description);
  const isKnown = ({ hash }: NamedCommit) => isBackport || revision.contains(hash);

  return tags.flatMap((tag) => {
    const [hash, quoted] = [tag[2].toLowerCase(), tag.at(3)];
    if (tag[1].toLowerCase() !== key.toLowerCase()) return [];
    if (series.some(({ message }) => message.commit && message.id?.startsWith(hash))) return [];
    const named = revision.commitsNamed(hash);
    const known = named.filter(isKnown);
    if (known.length > 1) return `${hash} is the start of ${known.length} commits`;
    if (known.length === 1) {
      const { subject } = known[0];
      return quoted === undefined || isSameSubject(quoted, subject) ? [] : `${hash} is "${subject}"`;
    }
    if (!revision.hasWholeHistory() || isBackport) return [];
    return named.length > 0 ? `${hash} is not in the history of the base` : `there is no commit ${hash}`;
  });
}
