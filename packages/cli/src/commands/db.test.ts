import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { folder, save, tepui: command } = commandFolder();
const tepui = (...args) => command(args);

const compute = (statement) =>
  `#version 450\nlayout(local_size_x = 1) in;\nlayout(binding = 0) buffer B { float x; };\nvoid main() { ${statement} }\n`;

function run(name, statement, ...args) {
  save(join(name, 'bad.comp'), compute('nonsense'));
  save(join(name, 'good.shader_test'), `[compute shader]\n${compute(statement)}`);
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

test('a shader that hangs a plug-in is stopped, and the run goes on', () => {
  const target = `{
    name: 'slow', rejects: [], pipeline: () => [],
    compile(shaders) {
      while (shaders[0].stage === 'fragment');
      return shaders.map(({ stage }) => ({ stage, statistics: { size: 1 } }));
    },
  }`;
  save('slow.mjs', `export default { name: 'slow', targets: [${target}] };`);
  for (const name of ['a.frag', 'b.vert']) save(name, '#version 450\nvoid main() {}\n');
  const flags = ['--plugin', './slow.mjs', '--target', 'slow', '--timeout', '1', '-j', '1', '-o', '-'];
  const lines = tepui('db', 'run', 'a.frag', 'b.vert', ...flags)
    .stdout.trim()
    .split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { error: 'stopped after 1 seconds' },
    { shader: 'b.vert' },
  ]);
});

test("a run takes the target's options", () => {
  save('robust.json', '{ "robustBufferAccess": "yes" }');
  save('one.comp', compute('x = 1.0;'));
  const refused = tepui('db', 'run', 'one.comp', '--target-options', 'robust.json', '-o', '-');
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('robustBufferAccess') });
});
