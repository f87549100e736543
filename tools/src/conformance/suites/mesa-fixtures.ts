/** Our own `.shader_test` files on piglit's runner and Mesa's OpenGL, so that what they expect is not only our opinion. */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, corpusFiles, type Suite } from '../suite.js';

const root = join(import.meta.dirname, '../../../..');
const runnerSources = join(root, 'packages/shader-runner/src');
const piglit = process.env.PIGLIT_PREFIX ?? '/usr/lib/x86_64-linux-gnu/piglit';

/** For each target that piglit's runner cannot make, the one that `texture-targets.c` turns into it. */
const standIns: Readonly<Record<string, string>> = { Buffer: '1D', '2DMS': 'Rect', '2DMSArray': '2DArray' };
const extendedStorage = /(?<=^texture storage \d+ )(Buffer|2DMS|2DMSArray)\b/gm;

/** The last number of the last probe, with what comes before it. */
const lastExpectation = /(^(?:relative )?probe .*?)([\d.]+)(\)?\s*)$(?![^]*^(?:relative )?probe )/m;

function runOnMesa(text: string, scratch: string, shim: string): { result: string | undefined; output: string } {
  const file = join(scratch, 'fixture.shader_test');
  const rewritten = text.replace(extendedStorage, (target) => standIns[target]);
  writeFileSync(file, rewritten);
  const env = {
    ...process.env,
    PIGLIT_PLATFORM: 'surfaceless_egl',
    LIBGL_ALWAYS_SOFTWARE: '1',
    LD_LIBRARY_PATH: join(piglit, 'lib'),
    LD_PRELOAD: rewritten === text ? '' : shim,
  };
  const run = spawnSync(join(piglit, 'bin/shader_runner'), [file, '-auto', '-fbo'], { env, encoding: 'utf8' });
  if (run.error) throw run.error;
  return { result: /"result": "(\w+)"/.exec(run.stdout)?.[1], output: run.stdout + run.stderr };
}

function confirm(text: string, scratch: string, shim: string): void {
  const { result, output } = runOnMesa(text, scratch, shim);
  assert.equal(result, 'pass', output);
  const altered = text.replace(
    lastExpectation,
    (_, before: string, value: string, after: string) => before + (Number(value) === 0 ? '1' : '0') + after,
  );
  assert.equal(runOnMesa(altered, scratch, shim).result, 'fail', 'it does not fail once its last probe is altered');
}

export const mesaFixtures: Suite = {
  name: 'mesa-fixtures',
  run({ scratch }) {
    const shim = join(scratch, 'texture-targets.so');
    execFileSync('cc', ['-Wall', '-shared', '-fPIC', '-o', shim, join(root, 'tools/peers/texture-targets.c')]);
    return corpusFiles(runnerSources, 'fixtures', /\.shader_test$/).map((name) =>
      attempt(name, () => confirm(readFileSync(join(runnerSources, name), 'utf8'), scratch, shim)),
    );
  },
};
