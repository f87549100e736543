import type { Message, Person, Place } from '../../model.js';
import { commitsAsMessages, type Commit } from '../commits.js';

export interface ForgeComment {
  readonly author: Person;
  readonly body: string;
  readonly date: string;
  readonly place?: { readonly file: string; readonly line: number | null };
  /** The commit that it was written on. */
  readonly commit?: string;
}

/** A merge request or a pull request. */
export interface ChangeRequest {
  readonly url: string;
  readonly title: string;
  readonly description: string;
  readonly author: Person;
  /** Oldest first. */
  readonly commits: readonly Commit[];
  readonly comments: readonly ForgeComment[];
  /** Each returns false if the forge refuses the comment. */
  commentOnLine(body: string, place: Place & { readonly oldFile: string }): Promise<boolean>;
  comment(body: string): Promise<boolean>;
}

export const fingerprintMarker = (fingerprints: readonly string[]): string => `<!-- tepui:${fingerprints.join()} -->`;

export const markedFingerprints = (body: string): string[] | undefined =>
  /<!-- tepui:([\da-f,]*) -->\s*$/.exec(body)?.[1].split(',');

/** Presents a request as a thread: its description is the cover letter, and its comments are replies. */
export function requestAsMessages({ url, title, description, author, commits, comments }: ChangeRequest): Message[] {
  const common = { origin: url, recipients: [], damage: [] };
  const subject = `[PATCH 0/${commits.length}] ${title}`;
  const replies = comments.map((comment) => ({
    ...common,
    references: [commitOf(comment, commits) ?? url],
    from: comment.author,
    date: new Date(comment.date),
    subject: 'Re:',
    body: comment.body,
    place: comment.place,
    answered: markedFingerprints(comment.body),
  }));
  const cover = { ...common, id: url, references: [], from: author, subject, body: description };
  return [cover, ...commitsAsMessages(commits, url, url), ...replies];
}

/** Forges tie a comment to the head of the branch, but it is about the last commit up to there that changed its file. */
function commitOf({ place, commit }: ForgeComment, commits: readonly Commit[]): string | undefined {
  if (!place) return undefined;
  const written = commits.findIndex(({ hash }) => hash === commit);
  const candidates = written < 0 ? commits : commits.slice(0, written + 1);
  return candidates.findLast(({ diff }) => diff.includes(` b/${place.file}\n`))?.hash;
}
