/**
 * A package is published with peers of exactly its own version, since it uses their `/unstable`. But Changesets calls a
 * release a major one when it leaves a peer's range. So the ranges are opened while it runs, and pinned after.
 *
 *     npx tsx tools/src/release/peer-ranges.ts --open|--pin
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readPackages } from '../build/packages.js';

interface Manifest {
  version: string;
  peerDependencies?: Record<string, string>;
}

const { open } = parseArgs({ options: { open: { type: 'boolean' }, pin: { type: 'boolean' } } }).values;
const packages = readPackages();
for (const { folder } of packages) {
  const path = join(folder, 'package.json');
  const manifest = JSON.parse(readFileSync(path, 'utf8')) as Manifest;
  const peers = manifest.peerDependencies ?? {};
  for (const { name } of packages) if (name in peers) peers[name] = open ? `>=${manifest.version}` : manifest.version;
  writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
}
