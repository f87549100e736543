import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'tepui-db-'));
afterAll(() => rmSync(folder, { recursive: true }));

const tepui = (...args) =>
  spawnSync(process.execPath, [join(import.meta.dirname, '../../bin/tepui.js'), ...args], {
    cwd: folder,
    encoding: 'utf8',
  });

const compute = (statement) =>
  `#version 450\nlayout(local_size_x = 1) in;\nlayout(binding = 0) buffer B { float x; };\nvoid main() { ${statement} }\n`;

function run(name, statement, ...args) {
  mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, name, 'bad.comp'), compute('nonsense'));
  writeFileSync(join(folder, name, 'good.shader_test'), `[compute shader]\n${compute(statement)}`);
  expect(tepui('db', 'run', name, '-j', '1', '-o', `${name}.jsonl`, ...args).status).toBe(0);
  return readFileSync(join(folder, `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test('a run goes on past a bad shader, and a threshold fails on worse code', () => {
  expect(run('before', 'x = 1.0;')).toMatchObject([
    { version: 1, shader: 'bad.comp', error: expect.stringContaining('bad.comp:4:') },
    { shader: 'good.shader_test', stage: 'compute', statistics: { instructions: expect.any(Number), spills: 0 } },
  ]);
  expect(run('after', 'x = sin(x) * x;', '--shard', '2/2')).toMatchObject([{ shader: 'good.shader_test' }]);

  const worse = tepui('db', 'report', 'before.jsonl', 'after.jsonl', '--threshold', 'instructions=1');
  expect(worse).toMatchObject({ status: 1, stdout: expect.stringContaining('HURT: 1') });
  expect(tepui('db', 'report', 'after.jsonl', 'before.jsonl', '--threshold', 'instructions=1').status).toBe(0);
  expect(tepui('db', 'run', 'before', '--target', 'nowhere', '-o', '-')).toMatchObject({ status: 2, stdout: '' });
});

test('findings change the exit status of a review only when asked to', () => {
  writeFileSync(join(folder, 'a.patch'), '--- a/a.c\n+++ b/a.c\n@@ -0,0 +1 @@\n+x = a->const_index[0];\n');
  const { status, stdout } = tepui('review', 'a.patch', '--json');
  expect([status, JSON.parse(stdout).patches[0].findings.at(-1).rule]).toEqual([0, 'raw-index']);
  expect(tepui('review', 'a.patch', '--fail-on', 'warning').status).toBe(1);
});

test('a shader that hangs a plug-in is stopped, and the run goes on', () => {
  const target = `{
    name: 'slow', rejects: [], pipeline: () => [],
    compile(shaders) {
      while (shaders[0].stage === 'fragment');
      return shaders.map(({ stage }) => ({ stage, statistics: { size: 1 } }));
    },
  }`;
  writeFileSync(join(folder, 'slow.mjs'), `export default { name: 'slow', targets: [${target}] };`);
  for (const name of ['a.frag', 'b.vert']) writeFileSync(join(folder, name), '#version 450\nvoid main() {}\n');
  const flags = ['--plugin', './slow.mjs', '--target', 'slow', '--timeout', '1', '-j', '1', '-o', '-'];
  const lines = tepui('db', 'run', 'a.frag', 'b.vert', ...flags)
    .stdout.trim()
    .split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { error: 'stopped after 1 seconds' },
    { shader: 'b.vert' },
  ]);
});
