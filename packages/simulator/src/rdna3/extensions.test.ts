/** Dot products, clocks, derivatives in compute shaders, the fragment interlock and coverage, in both wave sizes. */
import { describe, expect, test } from 'vitest';
import { createNirDevice } from '../nir/device.js';
import { createImage, createView, defaultSampler } from '../resources.js';
import { createRdna3Device } from './device.js';
import { bytesOf, compileAndRun, draw, passOn, triangleCall, vec4s, wholeScreen } from './test-support/calls.js';
import { withoutWord, withRegisters } from './test-support/tampered.js';

function dispatch(device, extension, text, data, ...more) {
  const source = `#version 460\n#extension GL_${extension} : require
    layout(binding = 0) buffer Data { uint data[]; };\n${text}`;
  const descriptors = [{ set: 0, binding: 0, index: 0, buffer: new Uint8Array(data.buffer) }, ...more];
  const { shaders } = compileAndRun(device, [{ name: 'a.comp', text: source }], { descriptors, workgroups: [1, 1, 1] });
  return shaders[0].assembly();
}

/** What a fragment shader leaves in `target` through its output `o`. */
function shade(device, text, target, call) {
  const sources = [
    { name: 'a.vert', text: `#version 450\n${passOn}` },
    {
      name: 'a.frag',
      text: `#version 450\n${text.replace('void main', 'layout(location = 0) out float o; void main')}`,
    },
  ];
  compileAndRun(device, sources, triangleCall([target], { attributes: [wholeScreen], ...call }));
  return [...new Float32Array(target.levels[0].buffer)];
}

test('one register cannot hold both the sample mask and full coverage', () => {
  const main = `#extension GL_NV_conservative_raster_underestimation : require
    void main() { o = gl_FragFullyCoveredNV ? 0 : gl_SampleMaskIn[0]; }`;
  const target = createImage({ format: 'r32float', width: 1 });
  expect(() => shade(createRdna3Device(), main, target)).toThrow('reading both the sample mask and full coverage');
});

describe.each([
  ['wave32', () => createRdna3Device()],
  ['wave64', () => createRdna3Device({ waveSize: 64 })],
  ['nir', () => createNirDevice()],
])('on %s', (name, device) => {
  test('dot products of bytes have the signs of their factors, and take in an addition', () => {
    const data = Uint32Array.of(0xff028003, 0x05fe7f81, 1000, 0x7fffff00);
    const body = `layout(local_size_x = 1) in; void main() {
      uint a = data[0], b = data[1];
      data[0] = dotPacked4x8EXT(a, b) + data[2];
      data[1] = dotPacked4x8EXT(int(a), int(b)) + int(data[2]);
      data[2] = dotPacked4x8EXT(int(a), b);
      data[3] = dotPacked4x8AccSatEXT(int(b), int(b), int(data[3]));
    }`;
    const assembly = dispatch(device(), 'EXT_integer_dot_product', body, data);
    expect([...new Int32Array(data.buffer)]).toEqual([
      255 * 5 + 2 * 254 + 128 * 127 + 3 * 129 + 1000,
      -5 - 4 - 128 * 127 - 3 * 127 + 1000,
      -5 + 2 * 254 - 128 * 127 + 3 * 129,
      0x7fffffff,
    ]);
    if (name !== 'nir') expect(assembly.match(/v_dot4_.*, [sv]\d+( neg_lo.*)?$/gm)).toHaveLength(2);
  });

  test.each([
    ['early_fragment_tests', 0b1111],
    ['post_depth_coverage', 0b0101],
  ])('the sample mask under %s is %i', (mode, expected) => {
    const [target, depth] = ['r32float', 'r32float'].map((format) => createImage({ format, width: 1, samples: 4 }));
    new Float32Array(depth.levels[0].buffer).set([1, 0, 1, 0]);
    const main = `#extension GL_ARB_post_depth_coverage : require
      layout(${mode}) in; void main() { o = gl_SampleMaskIn[0]; }`;
    const call = { framebuffer: { width: 1, height: 1, colors: [target], depth } };
    const raster = { depthTest: { compare: 'less', write: false } };
    expect(shade(device(), main, target, { ...call, raster })).toEqual([expected, 0, expected, 0]);
  });

  // 1 is a pixel that is drawn, and 2 one that is fully covered. The triangle's long edge is x + y = 3.25.
  test.each([
    [undefined, '1110 1100 1000 0000'],
    ['overestimate', '2211 2110 1100 1000'],
    ['underestimate', '2200 2000 0000 0000'],
  ])('full coverage when conservative rasterization is %s', (conservative, expected) => {
    const target = createImage({ format: 'r32float', width: 4, height: 4 });
    const main = `#extension GL_NV_conservative_raster_underestimation : require
      void main() { o = gl_FragFullyCoveredNV ? 2 : 1; }`;
    for (const corners of [
      bytesOf(-1, -1, 0, 1, 0.625, -1, 0, 1, -1, 0.625, 0, 1),
      bytesOf(-1, -1, 0, 1, -1, 0.625, 0, 1, 0.625, -1, 0, 1),
    ]) {
      target.levels[0].fill(0);
      const drawn = shade(device(), main, target, { attributes: [vec4s(0, corners)], raster: { conservative } });
      expect(drawn.join('')).toBe(expected.replaceAll(' ', ''));
    }
  });

  test('each reading of a clock is later than the one before', () => {
    const data = new Uint32Array(6);
    const body = `#extension GL_ARB_shader_clock : require
      layout(local_size_x = 1) in; void main() {
        for (int i = 0; i < 3; i++) {
          uvec2 time = i == 1 ? clock2x32ARB() : clockRealtime2x32EXT();
          data[2 * i] = time.x;
          data[2 * i + 1] = time.y;
        }
      }`;
    dispatch(device(), 'EXT_shader_realtime_clock', body, data);
    const [first, second, third] = new BigUint64Array(data.buffer);
    expect([second - first, third - second]).toEqual([1n, 1n]);
  });

  test.each([
    ['quads', (x, y) => [2 * (x & ~1) + 1, 100 * (2 * (y & ~1) + 1), 2]],
    ['linear', (x) => [2 * (x & ~1) + 1, 4 * (x & ~2) + 4, 3]],
  ])('derivatives in a compute shader are over %s groups, for textures too', (group, expected) => {
    const image = createImage({ format: 'rgba32float', width: 16, height: 16 }, 5);
    image.levels.forEach(({ buffer }, level) => new Float32Array(buffer).fill(level));
    const data = new Uint32Array(3 * 12 * 6);
    const body = `layout(local_size_x = 12, local_size_y = 6, derivative_group_${group}NV) in;
      layout(binding = 1) uniform sampler2D picture;
      void main() {
        vec2 id = gl_LocalInvocationID.xy;
        float height = id.x * id.x + 100 * id.y * id.y;
        data[3 * gl_LocalInvocationIndex] = uint(dFdxFine(height));
        data[3 * gl_LocalInvocationIndex + 1] = uint(dFdyFine(height));
        data[3 * gl_LocalInvocationIndex + 2] = uint(texture(picture, id / 4).x);
      }`;
    const picture = { set: 0, binding: 1, index: 0, view: createView(image), sampler: defaultSampler };
    dispatch(device(), 'NV_compute_shader_derivatives', body, data, picture);
    expect([...data]).toEqual(Array.from({ length: 12 * 6 }, (_, i) => expected(i % 12, Math.floor(i / 12))).flat());
  });
});

describe('the fragment interlock', () => {
  const fragment = `#extension GL_ARB_fragment_shader_interlock : require
    layout(pixel_interlock_ordered) in;
    layout(binding = 0) coherent buffer History { uint history[]; };
    layout(location = 1) flat in uint instance;
    void main() {
      beginInvocationInterlockARB();
      history[int(gl_FragCoord.x)] = 10 * history[int(gl_FragCoord.x)] + instance;
      endInvocationInterlockARB();
    }`;
  const vertex = `layout(location = 0) in vec4 position; layout(location = 1) out uint instance;
    void main() { gl_Position = position; instance = gl_InstanceIndex + 1; }`;
  const drawOn = (device) => {
    const history = Uint32Array.of(7, 8);
    const descriptors = [{ set: 0, binding: 0, index: 0, buffer: new Uint8Array(history.buffer) }];
    draw(fragment, { vertex, device, descriptors, instanceCount: 3 });
    return [...history];
  };

  test.each([32, 64])('keeps the order of primitives in wave%i', (waveSize) => {
    expect(drawOn(createRdna3Device({ waveSize }))).toEqual([7123, 8123]);
  });

  test('needs its wait, an export format, and its stores finished', () => {
    const [waitEvent, waitForStores] = [0xbf8b0000, 0xbc7c0000];
    const without = (spoilt) => () => drawOn(withoutWord('fragment', (word) => word === spoilt));
    expect(without(waitEvent)).toThrow('never waited for the waves that it overlaps');
    expect(without(waitForStores)).toThrow('leaves its critical section while an access is in flight');
    expect(() => drawOn(withRegisters('fragment', () => ({ SPI_SHADER_COL_FORMAT: 0 })))).toThrow('would hang');
  });
});
