/**
 * Writes the pages of the manual that are generated. They describe the built packages, so `npm run build:js` comes first.
 *
 *     npm run docs
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../build/packages.js';
import { opcodeReference } from './opcode-reference.js';
import { passReference } from './pass-reference.js';
import { targetTable } from './target-table.js';
import { walkthrough } from './walkthrough.js';

export const references = {
  'docs/opcode-reference.md': opcodeReference,
  'docs/pass-reference.md': passReference,
  'docs/targets.md': targetTable,
  'docs/walkthrough.md': walkthrough,
};

if (process.argv[1] === import.meta.filename) {
  for (const [file, text] of Object.entries(references)) writeFileSync(join(root, file), text());
}
