/**
 * Makes each package demand peers of at least its own version. Changesets cannot: it leaves a peer range alone while
 * the new version satisfies it, and calls the release a major one when it does not.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readPackages } from '../build/packages.js';

interface Manifest {
  version: string;
  peerDependencies?: Record<string, string>;
}

const packages = readPackages();
for (const { folder } of packages) {
  const path = join(folder, 'package.json');
  const manifest = JSON.parse(readFileSync(path, 'utf8')) as Manifest;
  const peers = manifest.peerDependencies ?? {};
  for (const { name } of packages) if (name in peers) peers[name] = `>=${manifest.version}`;
  writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
}
