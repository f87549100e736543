import { expect, it } from 'vitest';
import { buildStencilSetup, buildTextureBorder } from './index.js';

const face = {
  compare: 'less-equal',
  reference: 0x112,
  compareMask: 0x34,
  writeMask: 0xff,
  fail: 'keep',
  pass: 'replace',
  depthFail: 'decrement-and-wrap',
};

it('sets stencil up in as few words as it can', () => {
  expect([...buildStencilSetup(face)]).toEqual([0xfe8b1234]);
  expect([...buildStencilSetup(face, { ...face, writeMask: 3 })]).toEqual([0x7e8b1234, 0x9e8b1234]);
  expect([...buildStencilSetup({ ...face, writeMask: 0x5a })]).toEqual([0xce8b1234, 0x5a5a]);
  expect([...buildStencilSetup(face, { ...face, writeMask: 0 })]).toEqual([0x7e8b1234, 0x8e8b1234, 0xff]);
  expect(() => buildStencilSetup({ ...face, pass: 'increment' })).toThrow('front.pass must be one of');
});

it.each([
  ['rgba8unorm', 0xcc00ff33],
  ['bgra8srgb', 0xcc7cff00],
  ['r8unorm', 0x33000000],
  ['rg8unorm', 0xff000033],
  ['depth24unorm', 0x33333300],
])('gives a border colour as a texel of %s', (format, word) => {
  expect(buildTextureBorder([0.2, 2, -1, 0.8], format)).toBe(word);
});
