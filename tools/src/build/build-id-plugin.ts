import type { Plugin } from 'esbuild';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from './packages.js';

// By its path, since nothing is built yet.
const source = pathToFileURL(join(root, 'packages/compiler/src/build-id.ts'));
const { digestOfClone } = (await import(source.href)) as { digestOfClone: (root: URL, top: string) => string };
const moduleFor = (top: string) => `export const buildId = () => '${digestOfClone(pathToFileURL(root + '/'), top)}';`;
const [ofCompiler, ofCommands] = [moduleFor('compiler'), moduleFor('cli')];

/** Replaces each package's `build-id.ts` with a digest of the compiler's source. That of the commands covers theirs too. */
export const buildIdPlugin: Plugin = {
  name: 'build-id',
  setup: (build) =>
    build.onLoad({ filter: /[\\/]src[\\/]build-id\.ts$/ }, ({ path }) => ({
      contents: path.startsWith(join(root, 'packages/cli')) ? ofCommands : ofCompiler,
    })),
};
