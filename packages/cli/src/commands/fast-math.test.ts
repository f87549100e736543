import { parseRun } from '@tepui/shader-db';
import { expect, test } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { save, tepui } = commandFolder();
const text = '#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}\n';
save('a.comp', text);

test('--fast-math marks each shader, and NIR text keeps the mark', () => {
  const nirOf = (...args) => tepui(['compile', '--emit', 'nir', ...args]).stdout;
  expect(nirOf('a.comp')).toMatch(/^nir 1/);
  expect(nirOf('a.comp')).not.toContain('fastMath');
  save('fast.nir', nirOf('a.comp', '--fast-math', '--passes', 'prepare'));
  expect(nirOf('fast.nir')).toContain('fastMath');
});

test('a request sets fastMath either way, and its key follows', () => {
  const fast = { name: 'a.nir', text: tepui(['compile', '--emit', 'nir', '--fast-math', 'a.comp']).stdout };
  const requests = [
    { sources: [{ name: 'a.comp', text }], target: 'nir', assembly: true, fastMath: true },
    { sources: [fast], target: 'nir', assembly: true, fastMath: false },
    { sources: [fast], keyOnly: true, fastMath: true },
    { sources: [fast], keyOnly: true, fastMath: false },
  ];
  const { stdout } = tepui(['compile', '--batch'], requests.map((request) => JSON.stringify(request)).join('\n'));
  const [on, off, ...keyed] = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(on.shaders[0].assembly).toContain('fastMath');
  expect(off.shaders[0].assembly).not.toContain('fastMath');
  expect(new Set(keyed.map(({ key }) => key)).size).toBe(2);
});

test('a statistics run records it', () => {
  const run = (...args) => parseRun(tepui(['db', 'run', 'a.comp', '-o', '-', ...args]).stdout, 'run');
  expect(run('--fast-math')).toMatchObject([{ version: 1, stage: 'compute', fastMath: true }]);
  expect(run()[0]).not.toHaveProperty('fastMath');
});

test('tepui test compiles with it', () => {
  const pass = `definePass({ name: 'spy', summary: '', run({ stage, info }) { if (stage === 'compute') throw new Error('fastMath is ' + info.fastMath); } })`;
  const nir = new URL('../../../nir/dist/index.js', import.meta.url);
  save('spy.mjs', `import { definePass } from '${nir}';\nexport default { name: 'spy', passes: [${pass}] };`);
  save('t.shader_test', `[require]\nGLSL >= 4.50\n[compute shader]\n${text}[test]\ncompute 1 1 1\n`);
  const args = ['test', 't.shader_test', '--plugin', 'spy.mjs', '--passes', 'spy, default', '--fast-math'];
  expect(tepui(args).stdout).toContain('fastMath is true');
});
