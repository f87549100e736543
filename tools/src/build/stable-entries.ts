/**
 * Bundled side by side, a stable entry and its unstable one would be three files, with the code that they share, and
 * Node pays for each file when it starts. So only the unstable one is bundled, and our other bundles import that. The
 * stable one is a list of names, which only a user's own import loads.
 */
import { build, type Plugin } from 'esbuild';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import type { Entry, Package } from './packages.js';

export function preferUnstable(packages: readonly Package[]): Plugin {
  const pairs = packages.flatMap(({ pairs }) => pairs);
  const preferred = new Map(pairs.map(({ stable, unstable }) => [stable.specifier, unstable.specifier]));
  return {
    name: 'prefer-unstable',
    setup(build) {
      build.onResolve({ filter: /^@tepui\// }, ({ path }) => ({ path: preferred.get(path) ?? path, external: true }));
    },
  };
}

export async function writeStableEntry(stable: Entry, unstable: Entry): Promise<void> {
  const { metafile } = await build({
    entryPoints: [stable.source],
    bundle: true,
    packages: 'external',
    format: 'esm',
    write: false,
    metafile: true,
  });
  const names = Object.values(metafile.outputs).flatMap(({ exports }) => exports);
  const folder = dirname(stable.bundle);
  const path = relative(folder, unstable.bundle).replaceAll('\\', '/');
  mkdirSync(folder, { recursive: true });
  writeFileSync(stable.bundle, `export { ${names.join(', ')} } from './${path}';\n`);
}
