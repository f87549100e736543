/** Builds the explorer's page to `dist/page`: plain files that hold the compiler, the editor and all else that it uses. */
import { build, type BuildOptions, type Metafile } from 'esbuild';
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildIdPlugin } from './build-id-plugin.js';
import { root } from './packages.js';

const source = join(root, 'packages/explorer/src');
const outdir = join(root, 'packages/explorer/dist/page');

/** Classic scripts, since a browser loads no module from the disk. */
const common = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  metafile: true,
  conditions: ['@tepui/source'],
  plugins: [buildIdPlugin],
  format: 'iife',
  target: 'es2023',
  logLevel: 'warning',
} satisfies BuildOptions;

/** The licence of each package whose code is in the bundles. */
function licences(metafiles: readonly Metafile[]): string {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const texts = [...folders].sort().map((folder) => {
    const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file`);
    return `${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(join(root, folder, file), 'utf8')}`;
  });
  return [`Tepui\n\n${readFileSync(join(root, 'LICENSE'), 'utf8')}`, ...texts].join('\n-----\n\n');
}

/** Call it after the package's own build, which empties `dist`. */
export async function buildExplorerPage(): Promise<void> {
  const worker = await build({ ...common, entryPoints: [join(source, 'worker/main.ts')], write: false });
  const page = await build({
    ...common,
    entryPoints: ['page/main.tsx', 'page/styles/index.css'].map((file) => ({
      in: join(source, file),
      out: 'explorer',
    })),
    define: { WORKER_SCRIPT: JSON.stringify(worker.outputFiles[0].text) },
    outdir,
  });
  copyFileSync(join(source, 'page/index.html'), join(outdir, 'index.html'));
  writeFileSync(join(outdir, 'licences.txt'), licences([worker.metafile, page.metafile]));
}
