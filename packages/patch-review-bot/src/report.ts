/** What `tepui review --json` prints. Whatever is not known is null. */
import type { Comparison } from '@tepui/shader-db';

/** How much a finding matters. */
export type Severity = 'error' | 'warning' | 'note';

/** Everything that was read, and what was found in it. */
export interface ReviewReport {
  /** Of this format. */
  readonly version: 1;
  /** Of every version of every series. */
  readonly patches: readonly PatchReport[];
  readonly series: readonly SeriesReport[];
  /** From `git request-pull`. They are not fetched. */
  readonly pullRequests: readonly {
    readonly title: string;
    readonly author: PersonReport;
    readonly url: string;
    readonly ref: string | null;
  }[];
  readonly setAside: readonly SetAsideReport[];
  /** The messages that belong to no series. */
  readonly unplaced: readonly { readonly source: string; readonly subject: string; readonly author: PersonReport }[];
}

/** One version of a series. */
export interface SeriesReport {
  readonly title: string | null;
  readonly version: number;
  readonly total: number;
  readonly cover: DiscussionReport | null;
  /** Indices into the report's `patches`. */
  readonly patches: readonly number[];
  /** The numbers, from 1, of the patches that were not found. */
  readonly missing: readonly number[];
  /** The patches that only the version before has, as indices into the report's `patches`. */
  readonly dropped: readonly number[];
  /** The version before, as an index into the report's `series`. */
  readonly previous: number | null;
  readonly measurement: Measurement | null;
}

/** What a cover letter and a patch both have. */
export interface DiscussionReport {
  readonly title: string | null;
  readonly messageId: string | null;
  readonly author: PersonReport;
  readonly description: string;
  readonly replies: readonly { readonly author: PersonReport; readonly messageId: string | null }[];
  readonly comments: readonly CommentReport[];
  readonly remarks: readonly RemarkReport[];
  /** Each NAK that still stands. */
  readonly objections: readonly RemarkReport[];
  readonly findings: readonly FindingReport[];
}

/** One patch, with what its thread says of it. */
export interface PatchReport extends DiscussionReport {
  /** From its subject, as in `[list] [PATCH v2 part3 4/5]`. */
  readonly list: string | null;
  readonly version: number | null;
  readonly part: number | null;
  readonly index: number | null;
  readonly total: number | null;
  /** The file or address that it was read from. */
  readonly source: string;
  /** Whether it was rebuilt from a reply that quotes it. Then `sender` wrote the reply, and `submitter` the patch. */
  readonly recovered: boolean;
  readonly submitter: PersonReport;
  readonly sender: PersonReport;
  readonly files: readonly {
    readonly path: string;
    readonly oldPath: string;
    readonly status: 'added' | 'deleted' | 'renamed' | 'modified';
    readonly binary: boolean;
    readonly added: number;
    readonly removed: number;
  }[];
  /** What happened to its text on the way. After a `lossy` change, the patch as it was sent cannot be rebuilt. */
  readonly damage: readonly { readonly kind: string; readonly message: string; readonly lossy: boolean }[];
  readonly trailers: readonly TrailerReport[];
  /** The tags that are left out of the commit. */
  readonly ignoredTrailers: readonly (TrailerReport & { readonly reason: string })[];
  /** The trailers that the configuration requires, and that it does not have. */
  readonly lacks: readonly string[];
  /** Comments on the version before, whose lines are still the same. */
  readonly untouched: readonly CommentReport[];
}

/** Someone who sent a message, or whom a trailer names. */
export interface PersonReport {
  readonly name: string | null;
  readonly email: string | null;
}

/** A line such as `Reviewed-by: Name <address>`. */
export interface TrailerReport extends PersonReport {
  readonly key: string;
  readonly value: string;
  /** Written by the sender of a message that was read, or only seen in a quotation. */
  readonly source: 'given' | 'quoted';
  readonly via: 'commit' | 'reply' | 'cover' | 'series' | 'earlier-version';
  /** The words that it was given with, where they ask for something first. */
  readonly condition: string | null;
  /** Of the reply that gave it. */
  readonly messageId: string | null;
}

/** What someone said, about no line in particular. */
export interface RemarkReport {
  readonly author: PersonReport;
  readonly text: string;
}

/** A remark on a line of the diff or, with no file, on the commit message. */
export interface CommentReport extends RemarkReport {
  readonly file: string | null;
  readonly line: number | null;
  /** Lines were missing from the quotation, so `line` may be off. */
  readonly approximate: boolean;
  readonly replies: readonly RemarkReport[];
}

/** What a rule or a measurement found. */
export interface FindingReport {
  readonly rule: string;
  readonly severity: Severity;
  readonly file: string | null;
  readonly line: number | null;
  readonly message: string;
  /** Lines to be shown as they are, such as the end of a log. */
  readonly details: string | null;
}

/** What running a series' code showed. */
export interface Measurement {
  /** The commit that it was applied to. */
  readonly base: string;
  readonly applied: boolean;
  /** The tests that fail after the series and did not before, each with the index of the patch that breaks it. */
  readonly newFailures: readonly { readonly name: string; readonly patch: number }[];
  readonly failingBefore: readonly string[];
  readonly statistics: Comparison | null;
  /** What could not be measured, and why. */
  readonly gaps: readonly string[];
}

/** A message that has a diff, or is marked as a patch, and is in no series. */
export interface SetAsideReport {
  readonly source: string;
  readonly messageId: string | null;
  readonly subject: string;
  readonly author: PersonReport;
  readonly reason: string;
}

/** What `tepui review --list --json` prints. */
export interface SeriesListing {
  /** Of this format. */
  readonly version: 1;
  readonly series: readonly ListedSeries[];
  readonly setAside: readonly SetAsideReport[];
}

/** Where a series stands. `applied` means that a reply says so. */
export type SeriesStatus = 'incomplete' | 'changes-requested' | 'needs-review' | 'ready' | 'applied';

/** The latest version of a series. */
export interface ListedSeries {
  /** From 1. The option `series` takes it. */
  readonly number: number;
  readonly title: string | null;
  readonly messageId: string | null;
  readonly sender: PersonReport;
  /** In ISO 8601. */
  readonly date: string | null;
  /** The names of its versions, such as `5.1`, oldest first. */
  readonly versions: readonly string[];
  readonly total: number;
  readonly status: SeriesStatus;
  /** Who has to act next. `people` is empty where the thread names nobody. */
  readonly waitsFor: {
    readonly role: 'author' | 'reviewer' | 'maintainer';
    readonly people: readonly PersonReport[];
  } | null;
  /** The numbers, from 1, of the patches that were not found. */
  readonly missing: readonly number[];
  /** The titles of the patches that only the version before has. */
  readonly dropped: readonly string[];
  /** The cover letter has the index 0. */
  readonly patches: readonly {
    readonly index: number;
    readonly title: string | null;
    /** It is at hand as it was sent. */
    readonly isWhole: boolean;
    /** The trailers that the configuration requires, and that it does not have. */
    readonly lacks: readonly string[];
    /** What its author has yet to deal with, in words. */
    readonly open: readonly string[];
  }[];
}

/** What `tepui review --range-diff --json` prints. */
export interface RangeDiff {
  /** Of this format. */
  readonly version: 1;
  readonly series: readonly {
    /** As in the listing. */
    readonly number: number;
    readonly title: string | null;
    readonly from: { readonly version: string; readonly missing: readonly number[] };
    readonly to: { readonly version: string; readonly missing: readonly number[] };
    /** In the order of the new version, and then those that it has dropped. */
    readonly patches: readonly PatchDiff[];
  }[];
}

/** How one patch differs between two versions. */
export interface PatchDiff {
  readonly status: 'same' | 'changed' | 'added' | 'dropped';
  readonly before: { readonly index: number; readonly title: string | null } | null;
  readonly after: { readonly index: number; readonly title: string | null } | null;
  readonly changes: readonly {
    /** Null for the commit message. */
    readonly file: string | null;
    /** Each starts with `-`, `+` or a space for how the versions differ, and goes on with a line of the patch. */
    readonly lines: readonly string[];
    /** The comments whose lines it touches. */
    readonly answers: readonly CommentReport[];
  }[];
  /** The comments on the old patch that no change is near. */
  readonly unanswered: readonly CommentReport[];
}
