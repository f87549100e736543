/** Bundles each package's entry points to `dist/`: its exports, and the workers (`*.worker.ts`) that it starts. */
import { build } from 'esbuild';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

interface Manifest {
  exports: Record<string, Record<string, string>>;
}

function entryPoints(folder: string): string[] {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
  const exported = Object.values(manifest.exports).map((conditions) => join(folder, conditions['@tepui/source']));
  const workers = readdirSync(join(folder, 'src'))
    .filter((file) => file.endsWith('.worker.ts'))
    .map((file) => join(folder, 'src', file));
  return [...exported.filter((file) => existsSync(file)), ...workers];
}

async function bundle(folder: string): Promise<void> {
  const outdir = join(folder, 'dist');
  for (const stale of existsSync(outdir) ? readdirSync(outdir) : []) {
    if (stale !== 'types') rmSync(join(outdir, stale), { recursive: true });
  }
  await build({
    entryPoints: entryPoints(folder),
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

const packages = join(import.meta.dirname, '../../../packages');
const folders = readdirSync(packages).map((name) => join(packages, name));
await Promise.all(folders.filter((folder) => existsSync(join(folder, 'src'))).map(bundle));
