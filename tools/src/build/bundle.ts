/** Bundles each package's entry points to `dist/`: its exports, and the workers (`*.worker.ts`) that it starts. */
import { build } from 'esbuild';
import { copyFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readPackages, root, type Package } from './packages.js';

function workersIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith('.worker.ts'))
    .map((file) => join(folder, file));
}

async function bundle({ folder, entries }: Package): Promise<void> {
  // npm packs no file from outside a package, and follows no link.
  copyFileSync(join(root, 'LICENSE'), join(folder, 'LICENSE'));
  const outdir = join(folder, 'dist');
  for (const stale of existsSync(outdir) ? readdirSync(outdir) : []) {
    if (stale !== 'types') rmSync(join(outdir, stale), { recursive: true });
  }
  await build({
    entryPoints: [...entries, ...workersIn(join(folder, 'src'))],
    outbase: join(folder, 'src'),
    outdir,
    bundle: true,
    splitting: true,
    packages: 'external',
    format: 'esm',
    platform: 'neutral',
    target: 'es2023',
    sourcemap: true,
    logLevel: 'warning',
  });
}

await Promise.all(readPackages().map(bundle));
