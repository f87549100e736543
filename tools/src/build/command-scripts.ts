/**
 * Bundles the commands that compile once more, with the compiler, as scripts whose bytecode Node can cache.
 * `packages/cli/src/start` loads them. The bundle is split at each `import()`, so a run loads only what it uses.
 */
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildIdPlugin } from './build-id-plugin.js';
import { moduleToScript } from './module-to-script.js';
import { root } from './packages.js';

const cli = join(root, 'packages/cli');
const outdir = join(cli, 'dist/scripts');

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'es2023',
  conditions: ['@tepui/source'],
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 160,
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

/** The other commands always run from the ES modules, so what they load when they run is left out. */
const onlyCompile: Plugin = {
  name: 'only-compile',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^(\.|@tepui)/ }, ({ path, kind, importer }) => {
      const isOfAnother = kind === 'dynamic-import' && /[\\/]commands[\\/](?!compile\.ts)/.test(importer);
      return isOfAnother ? { path, external: true } : undefined;
    }),
};

/**
 * Stand-ins that make cacache quick in a short run. The store uses only its index, and never lists or compacts that.
 * Its files are small, so a call through Node's thread pool takes several times as long as a synchronous one.
 */
const cacacheStandIns = new Map([
  [
    'cacache',
    `const index = require('cacache/lib/entry-index.js'); module.exports = { index, get: { info: index.find } };`,
  ],
  ['p-map', ''],
  ['@npmcli/fs', ''],
  [
    'fs/promises',
    `import fs from 'node:fs';
    export const readFile = async (...args) => fs.readFileSync(...args);
    export const appendFile = async (...args) => fs.appendFileSync(...args);
    export const mkdir = async (...args) => fs.mkdirSync(...args);`,
  ],
]);

const leanCacache: Plugin = {
  name: 'lean-cacache',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, importer }) =>
      cacacheStandIns.has(path) && (path === 'cacache' || /node_modules[\\/]cacache[\\/]/.test(importer))
        ? { path, namespace: 'lean' }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'lean' }, ({ path }) => ({
      contents: cacacheStandIns.get(path),
      resolveDir: cli,
    }));
  },
};

/** The licences of the libraries that these files are from. */
function licencesOf(inputs: readonly string[]): string {
  const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const sections = [...packages].sort().flatMap((path) =>
    readdirSync(join(root, path))
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `# ${path.replace(/.*node_modules\//, '')}\n\n${readFileSync(join(root, path, name), 'utf8')}`),
  );
  return sections.join('\n');
}

/** Gives the files that went in. Each entry is bundled by itself, so that it loads no code that only the other needs. */
async function writeScripts(entry: string): Promise<string[]> {
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: [join(cli, 'src/start', entry)],
    format: 'esm',
    splitting: true,
    plugins: [buildIdPlugin, onlyCompile, leanCacache],
    // No short run loads these.
    external: ['cli-progress', 'import-meta-resolve', 'tinypool'],
    define: { 'import.meta.url': 'importMetaUrl' },
    outdir,
    write: false,
  });
  for (const { path, text } of outputFiles) writeFileSync(path, moduleToScript(text));
  return Object.keys(metafile.inputs);
}

export async function writeCommandScripts(): Promise<void> {
  const starter = await build({
    ...common,
    entryPoints: [join(cli, 'src/start/start.ts')],
    format: 'cjs',
    outfile: join(cli, 'dist/start.cjs'),
    define: { 'import.meta.dirname': '__dirname' },
  });
  mkdirSync(outdir);
  const inputs = await Promise.all(['tepui-script.ts', 'drop-in-script.ts'].map(writeScripts));
  writeFileSync(join(outdir, 'LICENSES.txt'), licencesOf(Object.keys(starter.metafile.inputs).concat(...inputs)));
}
