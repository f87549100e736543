/**
 * Works out which commits the writer of a comment could have seen: those that the branch held when it was written.
 * That follows from the forge's record of pushes. The dates in a commit are no guide, as its author sets them.
 */
import type { ForgeComment, SeenComment } from './forge.js';

export interface Push {
  readonly date: string;
  readonly head: string;
}

export interface History {
  /** The parents of each commit that the request has now, merges included, oldest first. */
  readonly parents: ReadonlyMap<string, readonly string[]>;
  pushes(): Promise<readonly Push[] | undefined>;
  /** The commits of a head that has since been replaced. */
  commitsOf(head: string): Promise<readonly string[] | undefined>;
}

export const mayHoldTag = ({ body }: ForgeComment): boolean => /-by\b|\b[rat][-/]?b\b/i.test(body);

export function beforeMerge(parents: History['parents']): Set<string> {
  const hashes = [...parents.keys()];
  const lastMerge = [...parents.values()].findLastIndex(({ length }) => length > 1);
  return new Set(hashes.slice(0, Math.max(0, lastMerge)));
}

function ancestry(head: string, parents: History['parents']): string[] {
  // A set grows while it is walked.
  const found = new Set([head]);
  for (const hash of found) for (const parent of parents.get(hash) ?? []) found.add(parent);
  return [...found];
}

export async function withSeen(comments: readonly ForgeComment[], history: History): Promise<SeenComment[]> {
  const pushes = comments.some(mayHoldTag) ? await history.pushes() : undefined;
  const inOrder = pushes?.toSorted((a, b) => Date.parse(a.date) - Date.parse(b.date));
  const known = new Map<string, readonly string[] | undefined>();
  async function commitsOf(head: string) {
    if (history.parents.has(head)) return ancestry(head, history.parents);
    if (!known.has(head)) known.set(head, await history.commitsOf(head));
    return known.get(head);
  }

  async function seenBy(comment: ForgeComment): Promise<Set<string> | undefined> {
    const pushed = inOrder?.findLast(({ date }) => Date.parse(date) < Date.parse(comment.date))?.head;
    // A page may have been open since before a push, and a forge may move an old comment on to a newer diff.
    const views = [];
    for (const head of [pushed, comment.head]) if (head !== undefined) views.push(await commitsOf(head));
    const [first, second = first] = views;
    return first && second && !views.includes(undefined)
      ? new Set(first.filter((hash) => second.includes(hash)))
      : undefined;
  }

  const result: SeenComment[] = [];
  for (const comment of comments)
    result.push(mayHoldTag(comment) ? { ...comment, seen: await seenBy(comment) } : comment);
  return result;
}
