/** Accesses out of bounds and through null descriptors, and the rarer kinds of binding. */
import { describe, expect, it } from 'vitest';
import { createNirDevice } from '../nir/device.js';
import { createImage, createView, defaultSampler } from '../resources.js';
import { createRdna3Device } from './device.js';
import { compileAndRun, draw, vec4s } from './test-support/calls.js';

const bytesOf = (...words) => new Uint8Array(Int32Array.from(words).buffer);

/** Returns the first `count` words of `r`. `descriptors` are those from binding 1 on, or say which they are. */
function run(device, declarations, body, descriptors, count) {
  const text = `#version 450
    #extension GL_EXT_samplerless_texture_functions : require
    layout(binding = 0) buffer Out { int r[]; }; ${declarations} void main() { ${body} }`;
  const result = new Int32Array(count).fill(9);
  const all = [{ buffer: new Uint8Array(result.buffer) }, ...descriptors];
  const call = {
    descriptors: all.map((own, binding) => ({ set: 0, binding, index: 0, ...own })),
    workgroups: [1, 1, 1],
  };
  compileAndRun(device, [{ name: 'a.comp', text }], call);
  return [...result];
}

describe.each([
  ['nir', createNirDevice],
  ['rdna3', () => createRdna3Device({ robustBufferAccess2: true })],
])('on %s', (_, device) => {
  const data = 'layout(binding = 1) buffer Data { int d[]; };';

  it('a neighbour of a negative offset is in bounds', () => {
    const buffer = bytesOf(5, 6, 7);
    const body =
      'int i = r[0] - 10; int x = d[i], y = d[i + 1], z = d[i + 2]; d[i] = 1; d[i + 1] = 2; r[0] = x; r[1] = y; r[2] = z;';
    expect(run(device(), data, body, [{ buffer }], 3)).toEqual([0, 5, 6]);
    expect(buffer).toEqual(bytesOf(2, 6, 7));
  });

  it('a store out of bounds is not read back', () => {
    expect(run(device(), data, 'int i = r[0]; d[i] = 4; r[0] = d[i];', [{ buffer: bytesOf(5) }], 1)).toEqual([0]);
  });

  it('outside an image, only the channels that its format lacks are not zero', () => {
    const views = ['r32sint', 'rgba32sint'].map((format) => ({ view: createView(createImage({ format })) }));
    for (const { view } of views) view.image.levels[0].fill(1);
    const images = 'layout(binding = 1, r32i) uniform iimage2D one; layout(binding = 2) uniform itexture2D four;';
    const body = `ivec4 a = imageLoad(one, ivec2(1, 0)), b = texelFetch(four, ivec2(0, -1), 0), c = texelFetch(four, ivec2(0), 1);
      r[0] = a.x; r[1] = a.w; r[2] = b.w; r[3] = c.x; r[4] = imageAtomicAdd(one, ivec2(-1), 3);`;
    expect(run(device(), images, body, views, 5)).toEqual([0, 1, 0, 0, 0]);
  });

  it('null descriptors read as zero, and have no size', () => {
    const nulls = `${data} layout(binding = 2, r32i) uniform iimage2DMS image; layout(binding = 3) uniform isampler2D picture;
      layout(binding = 4) uniform isamplerBuffer texels; layout(binding = 5) uniform U { int u; };`;
    const values =
      `d[0]; d.length(); atomicAdd(d[1], 1); imageLoad(image, ivec2(0), 0).x; imageSize(image).y; imageSamples(image);
      textureLod(picture, vec2(0), 0.0).x; textureQueryLevels(picture); texelFetch(texels, 0).x; textureSize(texels); u`.split(
        ';',
      );
    const body = `d[2] = 1; imageStore(image, ivec2(0), 1, ivec4(1)); ${values.map((value, i) => `r[${i}] = ${value};`).join(' ')}`;
    expect(run(device(), nulls, body, [], values.length)).toEqual(values.map(() => 0));
  });

  it('one binding holds a buffer, an image and a sampler', () => {
    const view = createView(createImage({ format: 'r32sint' }));
    view.image.levels[0].set(bytesOf(8));
    const heap = `layout(binding = 1) buffer B { int word; } buffers[3]; layout(binding = 1) uniform itexture2D images[3];
      layout(binding = 1) uniform sampler samplers[3];`;
    const body = 'r[0] = buffers[0].word; r[1] = textureLod(isampler2D(images[1], samplers[2]), vec2(0), 0.0).x;';
    const held = [{ buffer: bytesOf(7) }, { view }, { sampler: defaultSampler }];
    expect(
      run(
        device(),
        heap,
        body,
        held.map((own, index) => ({ ...own, binding: 1, index })),
        2,
      ),
    ).toEqual([7, 8]);
  });
});

describe('an inline uniform block', () => {
  const layoutWith = (inline) => [{ set: 0, bindings: [inline, { binding: 0, kind: 'storage-buffer' }] }];
  const block = 'layout(binding = 1) uniform U { ivec4 v[2]; int last; };';
  const read = (inline) =>
    run(
      createRdna3Device({ setLayouts: layoutWith({ binding: 1, kind: 'uniform-buffer', inlineBytes: 36, ...inline }) }),
      block,
      'r[0] = last; r[1] = v[gl_LocalInvocationID.x + r[1] - 8].y; r[2] = v[r[2]].x;',
      [{ buffer: bytesOf(10, 11, 12, 13, 14, 15, 16, 17, 18) }],
      3,
    );

  it('is read from its set, within its bounds', () => {
    expect(read({ offset: 32 })).toEqual([18, 15, 0]);
  });

  it('is no array', () => {
    expect(() => read({ count: 2 })).toThrow('the inline block at set 0, binding 1 must be one plain uniform buffer');
  });
});

it('an attribute past the end of its buffer is zero, though the element starts inside', () => {
  const vertex = `layout(location = 0) in vec4 position; layout(location = 1) in vec4 tint; layout(location = 0) out vec4 carried;
    void main() { gl_Position = position; carried = vec4(tint.x == 0.0 ? 0 : gl_VertexIndex == 2 ? 1 : 0); }`;
  const floats = Float32Array.of(-1, -1, 0, 1, 5, 5, 5, 5, 3, -1, 0, 1, 5, 5, 5, 5, -1, 3, 0, 1, 5, 5, 5, 5);
  const data = new Uint8Array(floats.buffer, 0, 80);
  const attributes = [0, 1].map((location) => ({ ...vec4s(location, data), offset: 16 * location, stride: 32 }));
  const vertexAttributes = [0, 1].map((location) => ({
    location,
    binding: 0,
    offset: 16 * location,
    format: '32_32_32_32_FLOAT',
  }));
  const options = { robustBufferAccess2: true, vertexAttributes };
  expect(draw('void main() { colour = carried + 1.0; }', { vertex, attributes, options })).toEqual(Array(8).fill(1));
});
