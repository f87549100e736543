/**
 * A maintainer's share of patch review, with no language model.
 *
 * `read/` turns every source into messages, and a message into the patch that it carries or quotes. `series/` threads
 * them, and puts each comment and tag where it belongs. `review/` applies the rules, `measure/` runs the code, and
 * `answer/` says what was found. Everything that is read is untrusted: it is data until `answer/` escapes it.
 */
export type { MailOptions } from './answer/mail.js';
export type { VersionRange } from './answer/range-diff.js';
export { reviewPatches, type Review, type ReviewFormat, type ReviewOptions } from './bot.js';
export type { MeasureOptions } from './measure/measure.js';
export type { ForgeTokens } from './read/forge/open.js';
export type * from './report.js';
