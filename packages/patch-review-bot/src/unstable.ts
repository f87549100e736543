/** What only the `tepui` command uses. */
export * from './index.js';

export { formatListing } from './answer/listing.js';
export { formatRangeDiff } from './answer/range-diff.js';
