import type { Plugin } from 'esbuild';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from './packages.js';

// By its path, since nothing is built yet and the package does not export it.
const source = pathToFileURL(join(root, 'packages/compiler/src/build-id.ts'));
const { buildId } = (await import(source.href)) as { buildId: () => string };
const contents = `export const buildId = () => '${buildId()}';`;

/** Replaces each package's `build-id.ts` with the digest that the compiler's own computes from the source. */
export const buildIdPlugin: Plugin = {
  name: 'build-id',
  setup: (build) => build.onLoad({ filter: /[\\/]src[\\/]build-id\.ts$/ }, () => ({ contents })),
};
