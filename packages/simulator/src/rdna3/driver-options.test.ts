/** What a driver may ask of the compiler, and must be told by it. */
import { compile } from '@tepui/compiler';
import { describe, expect, test } from 'vitest';
import { createImage } from '../resources.js';
import { createRdna3Device } from './device.js';
import { bytesOf, compileAndRun, draw, triangleCall, wholeScreen } from './test-support/calls.js';

describe('with robust buffer access', () => {
  /** Both buffers are the middle four words of eight. `i` is uniform, and `lane` is the same value but divergent. */
  function run(body, index) {
    const memory = Int32Array.of(90, 91, 1, 2, 3, 4, 92, 93);
    const results = new Int32Array(4);
    const text = `#version 450
      layout(local_size_x = 2) in;
      layout(binding = 0) buffer Results { ivec4 results; };
      layout(binding = 1) buffer Data { int words[]; };
      layout(binding = 2) uniform Constants { ivec4 vectors[4]; };
      layout(push_constant) uniform Index { int i; };
      void main() { int lane = i + int(gl_LocalInvocationID.x); if (lane == i) { ${body} } }`;
    const middle = new Uint8Array(memory.buffer, 8, 16);
    const buffers = [new Uint8Array(results.buffer), middle, middle];
    compileAndRun(createRdna3Device({ robustBufferAccess: true }), [{ name: 'a.comp', text }], {
      descriptors: buffers.map((buffer, binding) => ({ set: 0, binding, index: 0, buffer })),
      pushConstants: new Uint8Array(Int32Array.of(index).buffer),
      workgroups: [1, 1, 1],
    });
    return { results: [...results], memory: [...memory] };
  }

  describe.each(['i', 'lane'])('and the index %s', (i) => {
    test.each([
      [2, [3, 4, 0, 0]],
      [-4, [0, 0, 0, 0]],
      [1 << 20, [0, 0, 0, 0]],
    ])('loads from word %i on read zero out of bounds', (index, expected) => {
      const body = `results = ivec4(words[${i}], words[${i} + 1], words[${i} + 2], words[${i} + 3]);`;
      expect(run(body, index).results).toEqual(expected);
    });

    test.each([
      [3, [1, 2, 3, 7]],
      [-2, [1, 2, 3, 4]],
    ])('stores from word %i on stay in bounds', (index, expected) => {
      expect(run(`words[${i}] = 7; words[${i} + 1] = 8;`, index).memory).toEqual([90, 91, ...expected, 92, 93]);
    });

    test.each([
      [0, [2, 0, 0, 0]],
      [-1, [0, 2, 0, 0]],
    ])('uniform vectors from %i on read zero out of bounds', (index, expected) => {
      expect(run(`results.xy = ivec2(vectors[${i}].y, vectors[${i} + 1].y);`, index).results).toEqual(expected);
    });
  });
});

test('stages that were compiled apart fit together', () => {
  const vertex = `#version 450
    layout(location = 0) in vec4 position;
    layout(location = 1) out vec4 unread;
    layout(location = 3, component = 2) out vec2 pair;
    layout(location = 5) flat out dvec3 wide;
    void main() { gl_Position = position; unread = position; pair = vec2(1, 2); wide = dvec3(3, 4, 5); }`;
  const fragment = `#version 450
    layout(location = 5) flat in dvec3 wide;
    layout(location = 3, component = 3) in float second;
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(wide, second); }`;
  const device = createRdna3Device();
  const programs = Object.entries({ 'a.vert': vertex, 'a.frag': fragment }).map(([name, text]) =>
    compile({ sources: [{ name, text }], api: 'vulkan', ...device.compileOptions() }),
  );
  const target = createImage({ format: 'rgba32float' });
  const shaders = programs.flatMap((program) => program.shaders);
  device.load({ ...programs[0], shaders }).draw(triangleCall([target], { attributes: [wholeScreen] }));
  expect(target.levels[0]).toEqual(bytesOf(3, 4, 5, 2));
});

test.each([
  ['32_FLOAT', [0.25, 0, 0, 0]],
  ['32_32_FLOAT', [0.25, -0.5, 0, 0]],
  ['10_11_11_FLOAT', [0.25, -0.5, 2, 1]],
  ['16_16_16_16_UNORM', [0.25, 0, 1, 1]],
  ['16_16_SNORM', [0.25, -0.5, 1, 1]],
  [null, [0, 0, 0, 0]],
])('a target of the format %s gets what it can hold', (format, expected) => {
  const colours = draw('void main() { colour = vec4(0.25, -0.5, 2, 1) * (carried.z * 2.0); }', {
    options: { colorFormats: [format] },
  });
  expected.forEach((value, i) => expect(colours[i]).toBeCloseTo(value, 4));
});

describe.each([
  ['a sample input that is not read', 'layout(location = 0) sample in float given;', '', true],
  ['a dead use of gl_SampleID', '', 'int unused = gl_SampleID;', true],
  ['a bare gl_SamplePosition', '', 'gl_SamplePosition;', true],
  ['a centroid input', 'layout(location = 0) centroid in float given;', 'gl_FragDepth = given;', false],
])('a shader with %s', (_, globals, body, perSample) => {
  const sources = [{ name: 'a.frag', text: `#version 450\n${globals}\nvoid main() { ${body} }` }];
  const launchOf = (given) => compile({ sources: given, api: 'vulkan' }).shaders[0].launch;

  test(`has perSample ${perSample}`, () => expect(launchOf(sources).perSample).toBe(perSample));

  test('keeps that through SPIR-V', () => {
    const [{ code }] = compile({ sources, api: 'vulkan', target: 'spirv' }).shaders;
    expect(launchOf([{ name: 'a.spv', bytes: code }]).perSample).toBe(perSample);
  });
});
