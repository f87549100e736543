/** Attributes whose format is compiled in. */
import { expect, test } from 'vitest';
import { createNirDevice } from '../nir/device.js';
import { createRdna3Device } from './device.js';
import { draw, wholeScreen } from './test-support/calls.js';

const vertex = `layout(location = 0) in vec4 position; layout(location = 1) in ivec4 given;
  layout(location = 0) out vec4 carried;
  void main() { gl_Position = position; carried = given; }`;

/** What instance 5 reads, in a draw that starts at instance 1. */
function fetched(words, attribute) {
  const data = new Uint8Array(Uint32Array.from(words).buffer);
  const attributes = [wholeScreen, { location: 1, format: 'r32uint', data, offset: 0, stride: 4, perInstance: true }];
  const options = { vertexAttributes: [{ location: 1, binding: 1, offset: 0, divisor: 0, ...attribute }] };
  const call = { vertex, options, attributes, firstInstance: 1, instanceCount: 5 };
  return draw('void main() { colour = carried; }', call).slice(0, 4);
}

const bgra = ['b', 'g', 'r', 'a'];

test.each([
  ['8_8_8_8_SINT', bgra, 0x04030201, [3, 2, 1, 4]],
  ['8_8_8_8_SINT', ['b', 'g', 'r', 'one'], 0x04030201, [3, 2, 1, 1]],
  ['8_8_SINT', ['zero', 'b', 'r', 'a'], 0x04030201, [0, 0, 1, 1]],
  ['2_10_10_10_SINT', bgra, (2 << 30) | (1023 << 20) | (20 << 10) | 10, [-1, 20, 10, -2]],
])('%s with the swizzle %j', (format, swizzle, word, expected) => {
  expect(fetched([0, word], { format, swizzle })).toEqual(expected);
});

test.each([
  [0, 1],
  [1, 5],
  [2, 3],
  [3, 2],
  [2 ** 32 - 1, 1],
])('a swizzled attribute with the divisor %i reads element %i', (divisor, element) => {
  expect(fetched([0, 1, 2, 3, 4, 5], { format: '8_8_8_8_SINT', swizzle: bgra, divisor })).toEqual([0, 0, element, 0]);
});

test.each([
  [0, 1],
  [undefined, 5],
  [3, 2],
])('a device steps BGRA data with the divisor %s to element %i', (divisor, element) => {
  const data = new Uint8Array(Uint32Array.of(0, 1, 2, 3, 4, 5).buffer);
  const stepped = { location: 1, format: 'bgra8sint', data, offset: 0, stride: 4, perInstance: true, divisor };
  for (const device of [createRdna3Device(), createRdna3Device({ waveSize: 64 }), createNirDevice()]) {
    const call = { vertex, device, attributes: [wholeScreen, stepped], firstInstance: 1, instanceCount: 5 };
    expect(draw('void main() { colour = carried; }', call).slice(0, 4)).toEqual([0, 0, element, 0]);
  }
});
