import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import process from 'node:process';
import { expect, it } from 'vitest';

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
  const args = [join(import.meta.dirname, '../../bin/tepui.js'), 'compile', '--batch'];
  const { status, stdout } = spawnSync(process.execPath, args, { input: lines.join('\r\n'), encoding: 'utf8' });
  const answers = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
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
