import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';

const root = join(import.meta.dirname, '../../..');
const manifestIn = (folder) => JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
const workspace = manifestIn('.');
const packages = readdirSync(join(root, 'packages')).map((name) => manifestIn(`packages/${name}`));
const thirdParty = (entries = {}) => Object.entries(entries).filter(([name]) => !name.startsWith('@tepui/'));

// An install by git URL gets only the root package, with ours bundled in it. npm fetches nothing on their behalf.
it.each(['dependencies', 'optionalDependencies'])('the root repeats the %s of every package', (field) => {
  const needed = Object.fromEntries(packages.flatMap((manifest) => thirdParty(manifest[field])));
  expect(Object.fromEntries(thirdParty(workspace[field]))).toEqual(needed);
});

it('the root bundles every package', () => {
  expect([...workspace.bundleDependencies].sort()).toEqual(packages.map(({ name }) => name).sort());
});
