import { compile } from '@tepui/compiler';
import { expect, test } from 'vitest';
import { createImage, createView, defaultSampler } from '../resources.js';
import { createRdna3Device } from './device.js';
import { bytesOf, draw, passOn, vec4s, wholeScreen } from './test-support/calls.js';

const textured = `layout(binding = 0) uniform sampler2D picture;
  layout(set = 1, binding = 3) uniform Light { vec4 tint; };
  layout(push_constant) uniform Constants { float glow; };
  void main() { colour = texture(picture, carried.xy) * tint + glow; }`;

function texturedBindings() {
  const image = createImage({ format: 'rg8unorm', width: 2 });
  image.levels[0].set([255, 0, 0, 255]);
  const descriptors = [
    { set: 0, binding: 0, index: 0, view: createView(image), sampler: defaultSampler },
    { set: 1, binding: 3, index: 0, buffer: bytesOf(2, 3, 4, 5) },
  ];
  return { descriptors, pushConstants: bytesOf(10) };
}

const otherLayouts = [
  { set: 0, bindings: [{ binding: 0, kind: 'combined-sampler', offset: 192, stride: 96 }] },
  {
    set: 1,
    bindings: [
      { binding: 1, kind: 'storage-buffer', dynamic: true, count: 2 },
      { binding: 3, kind: 'uniform-buffer', dynamic: true },
    ],
  },
];

test.each([
  ['the default layout', {}],
  ['offsets and dynamic buffers', { setLayouts: otherLayouts, pushConstantBytes: 64 }],
  ['another address range', { addressHigh: 0x12 }],
  ['a packed colour target', { colorFormats: ['16_16_16_16_FLOAT'] }],
])('one shader gives one picture under %s', (_, options) => {
  expect(draw(textured, { ...texturedBindings(), options })).toEqual([12, 10, 10, 15, 10, 13, 10, 15]);
});

const withColour = `layout(location = 0) in vec4 position; layout(location = 1) in vec4 given;
  layout(location = 0) out vec4 carried;
  void main() { gl_Position = position; carried = given; }`;

test.each([
  ['its descriptor', {}],
  ['the shader', { vertexAttributes: [{ location: 1, binding: 5, offset: 2, format: '8_8_SNORM' }] }],
])('a vertex format is converted by %s', (_, options) => {
  const data = Uint8Array.of(0, 0, 127, 129, 0, 0, 127, 129, 0, 0, 127, 129);
  const attributes = [wholeScreen, { location: 1, format: 'rg8snorm', data, offset: 2, stride: 4, perInstance: false }];
  const colours = draw('void main() { colour = carried; }', { vertex: withColour, attributes, options });
  expect(colours.slice(0, 4)).toEqual([1, -1, 0, 1]);
});

test('an attribute can step by instance, from the first instance', () => {
  const attributes = [wholeScreen, vec4s(1, bytesOf(...Array(16).keys()), true)];
  const call = { vertex: withColour, attributes, firstInstance: 1, instanceCount: 2 };
  expect(draw('void main() { colour = carried; }', call).slice(0, 4)).toEqual([8, 9, 10, 11]);
});

test('vertices past the first wave and group keep their parameters', () => {
  const vertex = `layout(location = 0) out vec4 carried;
    void main() {
      int corner = gl_VertexIndex % 3;
      gl_Position = vec4(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1, 0, 1);
      carried = vec4(gl_VertexIndex / 3);
    }`;
  expect(draw('void main() { colour = carried; }', { vertex, count: 201 })[0]).toBe(66);
});

test('helper lanes give derivatives, and a discarded pixel is not written', () => {
  const fragment = `void main() {
    colour = vec4(dFdx(carried.x), dFdy(carried.y), gl_FragCoord.xy);
    if (gl_FragCoord.x < 1.0) discard;
  }`;
  expect(draw(fragment)).toEqual([0, 0, 0, 0, 0.5, 1, 1.5, 0.5]);
});

test('a queried level includes the bias of the sampler', () => {
  const view = createView(createImage({ format: 'r8unorm', width: 4 }, 3));
  const descriptors = [{ set: 0, binding: 0, index: 0, view, sampler: { ...defaultSampler, lodBias: 4 } }];
  const fragment = `layout(binding = 0) uniform sampler2D picture;
    void main() { colour = textureQueryLod(picture, vec2(carried.x, 0)).xyxy; }`;
  expect(draw(fragment, { descriptors }).slice(0, 2)).toEqual([2, 5]);
});

test('an OpenGL shader survives an index past its samplers', () => {
  const fragment = `uniform sampler2D pictures[2];
    void main() { colour = vec4(1, 2, 3, 4) + texture(pictures[int(carried.w) * 5000], carried.xy); }`;
  expect(draw(fragment, { api: 'opengl' }).slice(0, 4)).toEqual([1, 2, 3, 4]);
});

test('scratch memory takes an index with a negative part, and survives a constant one out of range', () => {
  const fragment = `void main() {
    float table[200];
    int one = int(carried.w), far = -1;
    table[far] = 9.0;
    for (int i = 0; i < 200 * one; i++) table[i] = float(i);
    colour = vec4(table[one - 1], table[5 * one - 2], table[-one + 3], table[7]);
  }`;
  expect(draw(fragment).slice(0, 4)).toEqual([0, 3, 2, 7]);
});

test('a program for another target is refused', () => {
  const program = compile({ sources: [{ name: 'a.vert', text: `#version 450\n${passOn}` }], target: 'nir' });
  expect(() => createRdna3Device().load(program)).toThrow('not compiled for the target rdna3');
});
