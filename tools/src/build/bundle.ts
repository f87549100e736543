/** Bundles each package's entry points to `dist/`: its exports, and the workers (`*.worker.ts`) that it starts. */
import remapping from '@jridgewell/remapping';
import { build, transform, type BuildOptions } from 'esbuild';
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildIdPlugin } from './build-id-plugin.js';
import { writeCommandScripts } from './command-scripts.js';
import { withConstantBindings } from './constant-bindings.js';
import { buildExplorerPage } from './explorer-page.js';
import { readPackages, root, type Package } from './packages.js';
import { preferUnstable, writeStableEntry } from './stable-entries.js';

const packages = readPackages();

function workersIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith('.worker.ts'))
    .map((file) => join(folder, file));
}

const output = {
  plugins: [buildIdPlugin],
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'neutral',
  target: 'es2023',
  logLevel: 'warning',
} satisfies BuildOptions;

/** Node starts sooner from a few large files, but a user's bundler can drop a pass only if it has a file of its own. */
async function writeModules(folder: string): Promise<void> {
  const source = join(folder, 'src');
  const entryPoints = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !/\.test\.ts$|test-support/.test(file))
    .map((file) => join(source, file));
  await build({
    ...output,
    entryPoints,
    outbase: source,
    outdir: join(folder, 'dist/modules'),
    external: ['*.js'],
    // Else `import { type A }` stays as a bare import, of which the user's bundler warns.
    tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: false, useDefineForClassFields: false } },
  });
}

/** Parsing is over a quarter of start-up, so a bundle is minified. It keeps its names, for stack traces and profiles. */
async function tuneForV8(file: string): Promise<void> {
  const text = withConstantBindings(readFileSync(file, 'utf8'));
  const options = { minifyWhitespace: true, minifySyntax: true, lineLimit: 160, sourcemap: 'external' } as const;
  const { code, map } = await transform(text.toString(), { ...options, target: output.target });
  const maps = [map, text.generateMap({ hires: 'boundary' }).toString(), readFileSync(`${file}.map`, 'utf8')];
  writeFileSync(`${file}.map`, remapping(maps, () => null).toString());
  writeFileSync(file, `${code}//# sourceMappingURL=${basename(file)}.map\n`);
}

async function bundle({ folder, entries, pairs, hasModules }: Package): Promise<void> {
  // npm packs no file from outside a package, and follows no link.
  copyFileSync(join(root, 'LICENSE'), join(folder, 'LICENSE'));
  const outdir = join(folder, 'dist');
  for (const stale of existsSync(outdir) ? readdirSync(outdir) : []) {
    if (stale !== 'types') rmSync(join(outdir, stale), { recursive: true });
  }
  const bundled = entries.filter((entry) => !pairs.some(({ stable }) => stable.source === entry));
  const { metafile } = await build({
    ...output,
    plugins: [...output.plugins, preferUnstable(packages)],
    entryPoints: [...bundled, ...workersIn(join(folder, 'src'))],
    outbase: join(folder, 'src'),
    outdir,
    splitting: true,
    sourcemap: true,
    metafile: true,
  });
  for (const file of Object.keys(metafile.outputs)) if (file.endsWith('.js')) await tuneForV8(file);
  for (const { stable, unstable } of pairs) await writeStableEntry(stable, unstable);
  if (hasModules) await writeModules(folder);
}

await Promise.all(packages.map(bundle));
await Promise.all([buildExplorerPage(), writeCommandScripts()]);
