/** What flows from `read/` through `series/` to `review/`, `measure/` and `answer/`. */
import type { Severity } from './report.js';

export interface Person {
  readonly name: string;
  readonly email?: string;
  /** All of a sender's addresses, if a mailmap lists them. */
  readonly aliases?: readonly string[];
}

/** Something that happened to a text on its way here, and what was done about it. */
export interface Damage {
  readonly kind: string;
  readonly message: string;
  /** The patch as sent cannot be rebuilt. */
  readonly lossy: boolean;
}

/** An e-mail, or what stands for one: an archive page, a commit, or a comment on a forge. */
export interface Message {
  /** The file or address that it was read from. */
  readonly origin: string;
  /** Without angle brackets, like `references`. */
  readonly id?: string;
  /** Its ancestors in the thread, nearest first. */
  readonly references: readonly string[];
  readonly from?: Person;
  /** Who gets an answer besides the sender: the list, if it is known. */
  readonly recipients: readonly string[];
  /** Everybody in `To` and `Cc`. */
  readonly addressees?: readonly Person[];
  readonly date?: Date;
  /** The date as it was written, with its time zone. */
  readonly dateText?: string;
  readonly subject: string;
  readonly body: string;
  readonly damage: readonly Damage[];
  /** Set for a page of a list archive, whose subject does not tell a reply from a patch. */
  readonly isPage?: boolean;
  /** Set for a file from `git format-patch`, whose sender and date are those of the commit. */
  readonly isFormatted?: boolean;
  /** Set for a commit, whose diff is known apart from its message. */
  readonly commit?: CommitFacts;
  /** Set for a comment that a forge has tied to a line already. */
  readonly place?: { readonly file: string; readonly line: number | null };
  /** Set for a comment on a forge: the ids of the patches that its tags must not cover, each with the reason. */
  readonly outOfReach?: ReadonlyMap<string, string>;
  /** Set for the bot's own messages: the fingerprints of what each said. */
  readonly answered?: readonly string[];
}

/** A part of a commit's diff that a forge would not give. With no file, it is not known which. */
export interface Withheld {
  readonly file?: string;
  readonly reason: string;
}

export interface CommitFacts {
  /** Its title is as the author wrote it, whatever brackets it starts with. */
  readonly subject: Subject;
  readonly diff: string;
  readonly parent?: string;
  /** The ends of the range that the user named. Unset for a commit from a forge. */
  readonly range?: { readonly from: string; readonly to: string };
  readonly withheld?: readonly Withheld[];
}

export interface DiffLine {
  readonly marker: '+' | '-' | ' ';
  readonly text: string;
  /** On the side where the line does not exist, the number of the line that follows it. */
  readonly oldLine: number;
  readonly newLine: number;
  /** The "\ No newline at end of file" that follows it. */
  note?: string;
}

export interface Hunk {
  readonly header: string;
  readonly lines: readonly DiffLine[];
  /** Lines are missing or in doubt, so that the numbers of the others may be off. */
  readonly approximate: boolean;
}

export interface FileDiff {
  readonly path: string;
  readonly oldPath: string;
  readonly status: 'added' | 'deleted' | 'renamed' | 'modified';
  readonly binary: boolean;
  /** Whether the header's paths start with a folder, such as `a/`, that is no part of them. */
  readonly prefixed: boolean;
  /** Everything before the first hunk, binary data included. */
  readonly header: readonly string[];
  readonly hunks: Hunk[];
}

export interface Subject {
  readonly title: string;
  readonly isReply: boolean;
  /** Its brackets mark it as a patch, or as a cover letter. */
  readonly isPatch: boolean;
  readonly resend: boolean;
  readonly isRfc?: boolean;
  readonly list?: string;
  /** The release that a backport is for, as in `[PATCH 25.0]`. */
  readonly branch?: string;
  readonly version?: number;
  /** The 1 of `v5.1`. */
  readonly revision?: number;
  readonly part?: number;
  readonly index?: number;
  readonly total?: number;
}

export interface Trailer {
  readonly key: string;
  readonly value: string;
  readonly person?: Person;
  /** Written by the sender of a message that we hold, or only seen in a quotation. */
  readonly source: 'given' | 'quoted';
  readonly via: 'commit' | 'reply' | 'cover' | 'series' | 'earlier-version';
  /** The words that it was given with, where they ask for something first. */
  readonly condition?: string;
  /** The reply that gave it. */
  readonly messageId?: string;
}

export interface Remark {
  readonly author?: Person;
  readonly text: string;
}

/** A remark on a line of the diff or, with no file, on the commit message. */
export interface Comment extends Remark {
  readonly file: string | null;
  readonly line: number | null;
  readonly approximate: boolean;
  /** The lines that it follows, without their markers. */
  readonly code: readonly string[];
  readonly replies: Remark[];
}

export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly file: string | null;
  readonly line: number | null;
  /** Lines to be shown as they are, such as the end of a log. */
  readonly details?: string;
  /** Where the line is once the whole series is applied. */
  readonly finalPlace?: Place;
}

export interface Patch {
  /** The message that carries it, or the reply that it was recovered from. */
  readonly message: Message;
  readonly recovered: boolean;
  /** A patch that is sent again with no number takes that of the one it replaces. */
  subject: Subject;
  readonly author?: Person;
  /** When it was written, in the form of a mail header. */
  readonly authorDate?: string;
  readonly submitter?: Person;
  /** The commit message after its subject. */
  readonly description: string;
  /** What follows the `---` line, which git leaves out of the commit. */
  readonly notes: string;
  readonly files: readonly FileDiff[];
  readonly damage: readonly Damage[];
  readonly trailers: Trailer[];
  readonly ignoredTrailers: { readonly trailer: Trailer; readonly reason: string }[];
  readonly comments: Comment[];
  readonly remarks: Remark[];
  /** Each NAK that still stands. */
  readonly objections: Remark[];
  /** Comments on the version before, whose lines are still the same. */
  readonly untouched: Comment[];
  readonly replies: Message[];
  readonly findings: Finding[];
  /** Its versions before and after. */
  earlier?: Patch;
  later?: Patch;
  /** It was sent into the thread of its series, to replace one patch there. */
  replacesInThread?: boolean;
}

export interface Series {
  readonly version?: number;
  readonly revision?: number;
  readonly part?: number;
  total: number;
  /** A cover letter is a patch with no files. */
  cover?: Patch;
  /** The patches posted as this version, in order. */
  readonly patches: Patch[];
  /** Where only some patches were posted again: the others, from `previous`. */
  readonly inherited: Patch[];
  previous?: Series;
}

export interface PullRequest {
  readonly title: string;
  readonly author?: Person;
  readonly url: string;
  readonly ref?: string;
}
