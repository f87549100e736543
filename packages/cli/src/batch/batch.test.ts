import { spawnSync } from 'node:child_process';
import process from 'node:process';
import { expect, it } from 'vitest';
import { bin, commandFolder } from '../test-support/command.js';

const { folder, save, tepui } = commandFolder();
const answersIn = (stdout) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

it('answers every line, and outlives the bad ones', () => {
  const sources = [{ name: 'a.frag', text: 'void main() { gl_FragColor = vec4(RED); }' }];
  const lines = [
    JSON.stringify({ id: 1, sources }),
    '{ not json',
    JSON.stringify({ id: 'x', sources, trget: 'spirv' }),
    '',
    JSON.stringify({ id: 2, sources, defines: { RED: '1.0' }, assembly: true }),
    JSON.stringify({ id: 3, sources, keyOnly: true }),
  ];
  const { status, stdout } = tepui(['compile', '--batch'], lines.join('\r\n'));
  const answers = answersIn(stdout);
  expect(status).toBe(0);
  expect(answers).toMatchObject([
    { id: 1, status: 'error', diagnostics: [{ message: expect.stringContaining('RED') }] },
    { status: 'bad-request' },
    { id: 'x', status: 'bad-request', message: expect.stringContaining('trget') },
    { id: 2, status: 'ok', shaders: [{ stage: 'fragment', assembly: expect.stringContaining('exp mrt0') }] },
    { id: 3, status: 'ok', key: expect.stringMatching(/^[\da-f]{64}$/) },
  ]);
  expect(atob(answers[3].shaders[0].code)).toHaveLength(answers[3].shaders[0].statistics.codeSize);
});

it('keeps 64-bit ids and values exact', () => {
  const text = `#version 450
    #extension GL_ARB_gpu_shader_int64 : require
    layout(local_size_x = 1) in;
    layout(constant_id = 0) const uint64_t k = 0ul;
    layout(binding = 0) buffer B { uint64_t x; };
    void main() { x = k; }`;
  const rest = JSON.stringify({ sources: [{ name: 'a.comp', text }], target: 'nir', assembly: true }).slice(1);
  const { stdout } = tepui(
    ['compile', '--batch'],
    `{"id":[9007199254740993],"specialization":{"0":18364758544493064721},${rest}`,
  );
  expect(stdout).toMatch(/^{"id":\[9007199254740993\],"status":"ok".*0xfedcba9876543211/);
  save('k.comp', text);
  expect(tepui(['compile', 'k.comp', '--target', 'nir', '--spec', '0=0xfedcba9876543211']).stdout).toContain(
    '0xfedcba9876543211',
  );
});

it('outlives a request that exhausts the heap or the stack, or ends its process, and stays warm otherwise', () => {
  save(
    'plugin.mjs',
    `let calls = 0;
    const deeper = () => deeper() + 1;
    const actions = {
      count: () => (console.log('noise'), [{ code: [], statistics: { calls: ++calls } }]),
      heap() { for (const kept = []; ; ) kept.push(Array(1e5).fill(0.5)); },
      stack: deeper,
      exit: () => process.exit(3),
    };
    const targets = Object.entries(actions).map(([name, compile]) => ({ name, rejects: [], pipeline: () => [], compile }));
    export default { name: 'actions', targets };`,
  );
  const sources = [{ name: 'a.frag', text: 'void main() {}' }];
  const targets = ['count', 'stack', 'count', 'heap', 'count', 'exit', 'rdna3'];
  const lines = [
    `{"id":${'['.repeat(1e5)}${']'.repeat(1e5)}}`,
    ...targets.map((target, id) => JSON.stringify({ id, sources, target })),
  ];
  const args = ['--max-old-space-size=64', bin, 'compile', '--batch', '--plugin', 'plugin.mjs'];
  const { status, stdout } = spawnSync(process.execPath, args, {
    cwd: folder,
    input: lines.join('\n'),
    encoding: 'utf8',
  });
  expect(status).toBe(0);
  expect(answersIn(stdout)).toMatchObject([
    { status: 'bad-request' },
    { id: 0, shaders: [{ statistics: { calls: 1 } }] },
    { id: 1, status: 'bug', message: expect.stringContaining('call stack') },
    { id: 2, shaders: [{ statistics: { calls: 2 } }] },
    { id: 3, status: 'error', diagnostics: [{ cause: 'limit', message: expect.stringContaining('memory') }] },
    { id: 4, shaders: [{ statistics: { calls: 1 } }] },
    { id: 5, status: 'bug', message: expect.stringContaining('status 3') },
    { id: 6, status: 'ok' },
  ]);
});
