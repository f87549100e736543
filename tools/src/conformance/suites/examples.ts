/** The programs in `examples/`. `.ci/check-custom-driver` has the one that is a package. */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../build/packages.js';
import { buildWithCLibrary } from '../c-library/build.js';
import { attempt, type Suite } from '../suite.js';

function batchClient(scratch: string): void {
  const client = buildWithCLibrary('examples/batch-client.c', scratch);
  const broken = join(scratch, 'broken.frag');
  writeFileSync(broken, 'void main() { "\n');
  const args = [join(root, 'packages/cli/bin/tepui.js'), broken, join(root, 'examples/histogram.comp')];
  const { status, stdout, stderr } = spawnSync(client, args, { encoding: 'utf8' });
  assert.equal(status, 1);
  assert.match(stderr, /broken\.frag:1:\d+: error/);
  assert.match(stdout, /histogram\.comp: \d+ bytes of code/);
}

function ownPipeline(): void {
  const npx = (...args: string[]) => execFileSync('npx', ['--no-install', ...args], { cwd: root, encoding: 'utf8' });
  // Against the built declarations, as a user's project would be.
  npx('tsc', '--project', 'examples', '--customConditions', 'null');
  assert.match(npx('tsx', 'examples/own-pipeline.ts'), /fcos/);
}

function torus(scratch: string): void {
  const picture = join(scratch, 'torus.png');
  execFileSync(process.execPath, [join(root, 'examples/torus/render.js'), picture]);
  // A blank picture of that size packs into a few kilobytes.
  assert(statSync(picture).size > 50_000, 'it drew next to nothing');
}

export const exampleSuite: Suite = {
  name: 'examples',
  run: ({ scratch }) => [
    attempt('batch-client.c', () => batchClient(scratch)),
    attempt('own-pipeline.ts', ownPipeline),
    attempt('torus', () => torus(scratch)),
  ],
};
