/** Quartz, the vec4 target of `examples/custom-driver`, loaded as a plug-in. `.ci/check-custom-driver` runs Pebble. */
import { checkRules } from '@tepui/lowering-passes/testing';
import type { AlgebraicPass } from '@tepui/lowering-passes';
import { buildSync } from 'esbuild';
import { readdirSync, readFileSync } from 'node:fs';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../../build/packages.js';
import { attempt, type Suite } from '../suite.js';
import { runPiglit } from './piglit.js';

const example = join(root, 'examples/custom-driver');
const quartz = join(example, 'src/quartz');

/** Builds a module of the example, in a place from which it finds the workspace's packages. Returns its URL. */
function build(module: string): string {
  const outfile = join(example, 'dist/bundled', `${module}.js`);
  const entryPoints = [join(example, 'src', `${module}.ts`)];
  buildSync({ entryPoints, outfile, bundle: true, packages: 'external', format: 'esm' });
  return pathToFileURL(outfile).href;
}

function isSmall(): void {
  const text = readdirSync(quartz)
    .map((file) => readFileSync(join(quartz, file), 'utf8'))
    .join('');
  assert(text.split('\n').length < 500, 'it has 500 lines or more');
  assert.doesNotMatch(
    text,
    /from '(@tepui\/[\w-]+\/(?!machine')|\.\.)/,
    'it imports more than main entries and /machine',
  );
}

export const customDriver: Suite = {
  name: 'piglit-render-gl2-quartz',
  async run(context) {
    const { quartzRules } = (await import(build('quartz/rules'))) as { quartzRules: AlgebraicPass };
    return [
      attempt('size and imports', isSmall),
      attempt('rules', () => checkRules(quartzRules)),
      ...(await runPiglit(context, 'render-gl2', 7, { device: 'quartz', plugins: [build('index')] })),
    ];
  },
};
