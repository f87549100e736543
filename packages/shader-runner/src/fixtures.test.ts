import { createNirDevice, createRdna3Device } from '@tepui/simulator';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runTest } from './run-test.js';
import { findTests } from './suite/find-tests.js';

const folder = join(import.meta.dirname, 'fixtures');
const fixtures = findTests([folder]).map((path) => ({
  name: relative(folder, path),
  text: readFileSync(path, 'utf8'),
}));
const fixture = (name: string) => fixtures.find((file) => file.name.endsWith(`${name}.shader_test`));

describe.each([createNirDevice(), createRdna3Device()])('on $name', (device) => {
  const outcome = (file, passes?: string) => {
    const { status, message } = runTest(file, { device, passes, validate: true });
    return message ?? status;
  };

  test.each(fixtures)('$name passes', (file) => {
    expect(outcome(file)).toBe('pass');
  });

  test.each(fixtures.filter(({ name }) => name.startsWith('compute')))('$name passes with early lowering', (file) => {
    expect(outcome(file, 'early-lowering, default')).toBe('pass');
  });

  test.each([
    ['std430', '0 40 == 4', '0 40 == 5', 'the float at byte 40 of buffer 0 is 4, but should be 5'],
    ['counter-operations', '2 12 == 50', '2 12 == 51', 'the uint at byte 12 of buffer 2 is 50, but should be 51'],
    ['fetch', '5 0 0 1 0 1', '5 0 0 1 0.1 1', 'the pixel at (5, 0) is (0, 1, 0, 1), but should be (0, 1, 0.1, 1)'],
    [
      'depth-output',
      '(8, 0, 8, 12)',
      '(8, 0, 8, 13)',
      'the pixel at (8, 12) is (0, 0, 1, 1), but should be (0, 1, 0, 1)',
    ],
    ['depth-output', '3 0 0.21875', '3 0 0.25', 'the pixel at (3, 0) is (0.21875), but should be (0.25)'],
  ])('%s fails once %s is altered', (name, right, wrong, message) => {
    const file = fixture(name);
    const altered = { ...file, text: file.text.replace(right, wrong) };
    expect(runTest(altered, { device })).toMatchObject({ status: 'fail', message: expect.stringContaining(message) });
  });
});

test('a shader draws the same picture under two descriptor layouts', () => {
  const textures = [1, 2, 3, 4].map((binding) => ({ binding, kind: 'combined-sampler' }));
  const layouts = [
    [{ binding: 0, kind: 'uniform-buffer' }, ...textures],
    [
      ...textures.map((texture) => ({ ...texture, offset: 128 * (5 - texture.binding) })),
      { binding: 0, kind: 'uniform-buffer', dynamic: true },
    ],
  ];
  const binaries = new Set();
  const [first, second] = layouts.map((bindings) => {
    const device = createRdna3Device({ setLayouts: [{ set: 0, bindings }] });
    const load = (program) => (binaries.add(program.shaders.at(-1).code.join()), device.load(program));
    return runTest(fixture('fetch'), { device: { ...device, load } });
  });
  expect(first.message ?? first.status).toBe('pass');
  expect(second).toEqual(first);
  expect(binaries.size).toBe(2);
});
