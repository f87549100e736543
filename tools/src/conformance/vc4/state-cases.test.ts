import { createNirDevice, createVc4Device } from '@tepui/simulator';
import { expect, test } from 'vitest';
import { compareDevices } from './draw-scene.js';
import { stateCases } from './state-cases.js';

const [vc4, nir] = [createVc4Device(), createNirDevice()];
const named = (name) => stateCases().find((it) => it.name === name);

test.each(stateCases().filter((_, i) => i % 23 === 0))('$name is drawn as by fixed function', (testCase) => {
  expect(() => compareDevices(testCase, vc4, nir)).not.toThrow();
});

test.each(['logic 6', 'stencil 1', 'shadow 1'])('%s is refused by a program without its state', (name) => {
  const forgetful = { ...vc4, compileOptions: () => vc4.compileOptions() };
  expect(() => compareDevices(named(name), forgetful, nir)).toThrow('the program was not compiled for');
});

test('a program without state still samples a swizzled texture of any format', () => {
  const forgetful = { ...vc4, compileOptions: () => vc4.compileOptions() };
  expect(() => compareDevices(named('texture 1'), forgetful, nir)).not.toThrow();
});

test('a program that draws the wrong picture is found out', () => {
  const load = (program) => ({ draw: (call) => nir.load(program).draw({ ...call, color: undefined }) });
  expect(() => compareDevices(named('blending 0'), vc4, { ...nir, load })).toThrow(/texel \d+ is/);
});
