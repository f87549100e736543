import { Buffer } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { folder, save, tepui } = commandFolder();
const example = readFileSync(join(import.meta.dirname, '../../../../examples/gradient.shader_test'), 'utf8');
save('tests/a.shader_test', Buffer.from(`\ufeff${example}`, 'utf16le'));
save('tests/b.shader_test', `${example}probe all rgba 1 1 1 1\n`);

test('a shard takes its share of the tests, however they were saved', () => {
  const run = tepui(['test', 'tests', '--device', 'nir', '--shard', '1/2']);
  expect(run).toMatchObject({ status: 0, stdout: '1 passed, 0 failed, 0 skipped\n', stderr: '' });
});

test('a known failure does not fail the run, and is bisected and reported', () => {
  const flags = ['--device', 'nir', '--shard', '2/2', '--expect', '-', '--bisect', '--junit', 'results.xml'];
  expect(tepui(['test', 'tests', ...flags], 'b.shader_test\n').status).toBe(0);
  expect(readFileSync(join(folder, 'results.xml'), 'utf8')).toMatch(/<failure[^]*bisect: it fails before any NIR pass/);
});

test("the target's options reach the compiler, and wrong ones stop the run", () => {
  const run = (device, options) =>
    tepui(['test', 'tests/a.shader_test', '--device', device, '--target-options', '-'], JSON.stringify(options));
  expect(run('rdna3', { addressHigh: 0x1234 })).toMatchObject({ status: 0 });
  expect(run('vc4', { addressHigh: 0x1234 })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('addressHigh'),
  });
});
