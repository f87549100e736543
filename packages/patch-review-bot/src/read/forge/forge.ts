/** A merge request or a pull request, in terms that hold for both. */
import type { Person, Place } from '../../model.js';
import type { Commit } from '../commits.js';

export interface ForgeComment {
  /** What the forge knows its writer by. */
  readonly account: string;
  readonly author: Person;
  readonly body: string;
  readonly date: string;
  readonly place?: { readonly file: string; readonly line: number | null };
  /** The one commit that it was written on. */
  readonly commit?: string;
  /** The newest commit of the diff that it was written on. */
  readonly head?: string;
  /** Why its tags do not count, whatever they say. */
  readonly voided?: string;
}

export interface SeenComment extends ForgeComment {
  /** The commits that its writer could have seen. Unset where the forge does not tell. */
  readonly seen?: ReadonlySet<string>;
}

/** A comment of the bot's, which starts a thread on a line or else is its summary. */
export interface OwnComment {
  readonly body: string;
  readonly isThread: boolean;
  edit(body: string): Promise<void>;
  setResolved(resolved: boolean): Promise<void>;
}

export interface ThreadPlace extends Place {
  readonly oldFile: string;
}

/** Where the bot's answers go. */
export interface Board {
  /** As they are now. */
  ownComments(): Promise<OwnComment[]>;
  /** Starts a thread or, with no place, adds to the conversation. Returns false if the forge refuses it. */
  post(body: string, place?: ThreadPlace): Promise<boolean>;
}

export interface ChangeRequest {
  readonly url: string;
  readonly title: string;
  readonly description: string;
  readonly author: Person;
  /** Oldest first, without merges. */
  readonly commits: readonly Commit[];
  /** The commits that a merge follows, which may have moved their lines. */
  readonly beforeMerge: ReadonlySet<string>;
  readonly comments: readonly SeenComment[];
  readonly board: Board;
}

export const fingerprintMarker = (fingerprints: readonly string[]): string => `<!-- tepui:${fingerprints.join()} -->`;

/** The marker starts a line, unlike the copy of it in a quotation. */
export const markedFingerprints = (body: string): string[] | undefined =>
  /(?:^|\n)<!-- tepui:([\da-f,]*) -->\s*$/.exec(body)?.[1].split(',');

/** Whether the bot has a comment with this text's marker, which no two of its comments share. */
export async function hasComment(board: Board, body: string, place?: ThreadPlace): Promise<boolean> {
  const marker = markedFingerprints(body)?.join();
  const sameKind = (await board.ownComments()).filter(({ isThread }) => isThread === (place !== undefined));
  return sameKind.some((own) => markedFingerprints(own.body)?.join() === marker);
}
