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
