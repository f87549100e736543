/** What gfx1100 demands of a launch and of the code. Each test also shows the device failing where that is not met. */
import { compile } from '@tepui/compiler';
import { describe, expect, test } from 'vitest';
import { createNirDevice } from '../nir/device.js';
import { createImage } from '../resources.js';
import { createRdna3Device } from './device.js';
import { bytesOf, compileAndRun, draw, passOn, triangleCall, vec4s, wholeScreen } from './test-support/calls.js';
import { tampered, withRegisters, withoutWord } from './test-support/tampered.js';

const source = (stage, text) => ({ name: `a.${stage}`, text: `#version 450\n${text}` });
const compiled = (stage, text, targetOptions) =>
  compile({ sources: [source(stage, text)], api: 'vulkan', validate: true, targetOptions }).shaders[0];
const floatsOf = ({ levels }) => [...new Float32Array(levels[0].buffer)];
const twoPixels = () => createImage({ format: 'rgba32float', width: 2 });

/** The depths of two pixels, after a draw at 0.25 with no colour target. */
function depths(fragment, device, options) {
  const depth = createImage({ format: 'r32float', width: 2 });
  const call = triangleCall([depth], {
    framebuffer: { width: 2, height: 1, colors: [], depth },
    attributes: [wholeScreen],
    raster: { nearZ: -1, depthTest: { compare: 'always', write: true } },
  });
  const vertex = 'layout(location = 0) in vec4 position; void main() { gl_Position = position - vec4(0, 0, 0.5, 0); }';
  compileAndRun(device, [source('vert', vertex), source('frag', fragment)], call, options);
  return floatsOf(depth);
}

describe('a discard with nothing to export', () => {
  const fragment = 'void main() { if (gl_FragCoord.x > 1.0) discard; }';

  test('declares a format that is outside the mask', () => {
    expect(depths(fragment, createRdna3Device())).toEqual([0.25, 0]);
    expect(compiled('frag', fragment).launch.registers).toMatchObject({ SPI_SHADER_COL_FORMAT: 1, CB_SHADER_MASK: 0 });
  });

  test('works when the driver drops the colour', () => {
    const coloured = 'layout(location = 0) out vec4 c; void main() { c = vec4(1); if (gl_FragCoord.x > 1.0) discard; }';
    for (const alphaToCoverage of [false, true])
      expect(depths(coloured, createRdna3Device({ colorFormats: [null], alphaToCoverage }))).toEqual([0.25, 0]);
  });

  test('does nothing without that format', () => {
    expect(
      depths(
        fragment,
        withRegisters('fragment', () => ({ SPI_SHADER_COL_FORMAT: 0 })),
      ),
    ).toEqual([0.25, 0.25]);
  });
});

describe.each(['smooth', 'noperspective'])('a %s centroid input', (mode) => {
  const vertex = `layout(location = 0) in vec4 position;
    layout(location = 0) ${mode} out float a; layout(location = 1) ${mode} centroid out float b;
    void main() { gl_Position = position; a = position.x; b = position.y; }`;
  const run = (device, size, value) => {
    const fragment = `layout(location = 0) ${mode} in float a; layout(location = 1) ${mode} centroid in float b;
      layout(location = 0) out vec4 colour; void main() { ${value}; }`;
    const target = createImage({ format: 'rgba32float', width: size, height: size });
    const call = triangleCall([target], { attributes: [wholeScreen] });
    compileAndRun(device, [source('vert', vertex), source('frag', fragment)], call);
    return floatsOf(target);
  };

  test.each([
    'colour = vec4(a, b, dFdy(b), 1)',
    'colour = vec4(b)',
    'colour = vec4(interpolateAtCentroid(a), a, 0, 1)',
    'colour = vec4(a); if (a > 0.0) colour.y = b',
  ])('is right in whole and in partial quads: %s', (value) => {
    for (const size of [1, 2])
      expect(run(createRdna3Device(), size, value)).toEqual(run(createNirDevice(), size, value));
  });

  test('is skipped by the hardware when the centre is enabled too', () => {
    const [centre, centroid] = mode === 'smooth' ? [0x2, 0x4] : [0x20, 0x40];
    const both = { SPI_PS_INPUT_ENA: centre | centroid, SPI_PS_INPUT_ADDR: centre | centroid };
    const blind = tampered('fragment', (shader) => {
      expect(shader.launch.registers).toMatchObject(both);
      // With `s_cmp_lt_i32` made `s_cmp_lt_u32`, the code never sees the top bit.
      const words = new Uint32Array(shader.code.slice().buffer);
      words[words.findIndex((word) => word >>> 16 === 0xbf04)] += 6 << 16;
      return { code: new Uint8Array(words.buffer) };
    });
    const value = 'colour = vec4(a, b, 0, 1)';
    expect(run(blind, 1, value)).toEqual(run(createNirDevice(), 1, value));
    expect(run(blind, 2, value)).not.toEqual(run(createNirDevice(), 2, value));
  });
});

describe('colour targets with gaps', () => {
  const fragment = `layout(location = 1) out vec4 second; layout(location = 2) out vec4 third;
    layout(location = 4) out vec4 fifth; void main() { second = vec4(2); third = vec4(3); fifth = vec4(5); }`;
  const run = (device) => {
    const colors = Array.from({ length: 5 }, twoPixels);
    const call = triangleCall(colors, { attributes: [wholeScreen] });
    const { shaders } = compileAndRun(device, [source('vert', passOn), source('frag', fragment)], call);
    return { reds: colors.map((image) => floatsOf(image)[0]), ...shaders[1].launch.registers };
  };

  test('are exported without any', () => {
    const expected = { reds: [0, 2, 3, 0, 5], SPI_SHADER_COL_FORMAT: 0x999, CB_SHADER_MASK: 0xf0ff0 };
    expect(run(createRdna3Device())).toMatchObject(expected);
  });

  test('also where the driver has no target', () => {
    const colorFormats = ['32_FLOAT', '32_FLOAT', null, null, '8_8_8_8_UNORM'];
    const expected = { reds: [0, 2, 0, 0, 5], SPI_SHADER_COL_FORMAT: 0x41, CB_SHADER_MASK: 0xf0010 };
    expect(run(createRdna3Device({ colorFormats }))).toMatchObject(expected);
  });

  test('stop the device if their formats have one', () => {
    expect(() => run(withRegisters('fragment', () => ({ SPI_SHADER_COL_FORMAT: 0x90990 })))).toThrow('has a gap');
  });
});

describe('the export format', () => {
  const fragment = `layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;
    void main() { first = second = gl_FragCoord; }`;

  test.each([
    ['16_16_16_16_UNORM', {}, 0x99],
    ['16_16_SNORM', {}, 0x99],
    ['16_UNORM', {}, 0x33],
    ['32_FLOAT', {}, 0x33],
    ['32_32_FLOAT', {}, 0x99],
    ['8_8_8_8_UNORM', {}, 0x44],
    ['16_FLOAT', {}, 0x44],
    ['32_UINT', {}, 0x11],
    ['16_16_16_16_UNORM', { blendedTargets: [1] }, 0x95],
    ['32_FLOAT', { blendedTargets: [] }, 0x13],
    ['32_32_FLOAT', { blendedTargets: [], alphaToCoverage: false }, 0x22],
  ])('of two targets of %s under %j', (format, options, expected) => {
    const { registers } = compiled('frag', fragment, { colorFormats: [format, format], ...options }).launch;
    expect(registers.SPI_SHADER_COL_FORMAT).toBe(expected);
  });

  test.each(['32_FLOAT', '16_16_16_16_UNORM'])('of %s gives the blender its alpha', (format) => {
    const device = createRdna3Device({ colorFormats: [format], blendedTargets: [0] });
    const text = 'void main() { colour = vec4(0.25, 0, 0, 0.75); }';
    expect(draw(text, { device }).slice(0, 4)).toEqual([0.25, 0, 0, 0.75]);
    const unaware = { ...device, compileOptions: createRdna3Device({ colorFormats: [format] }).compileOptions };
    expect(() => draw(text, { device: unaware })).toThrow('target 0 is blended');
  });
});

describe.each([
  ['a colour of one channel', ['32_FLOAT'], ''],
  ['no target', [], ''],
  ['a depth', undefined, 'gl_FragDepth = 0.25;'],
  ['a sample mask', undefined, 'gl_SampleMask[0] = 1;'],
])('alpha to coverage with %s', (_, colorFormats, statement) => {
  const fragment = `layout(location = 0) out vec4 c; void main() { c = vec4(1.5 - gl_FragCoord.x); ${statement} }`;
  const run = (options) =>
    depths(fragment, createRdna3Device({ alphaToCoverage: true }), { targetOptions: { colorFormats, ...options } });

  test('works by default', () => expect(run({})).toEqual([0.25, 0]));
  test('has no alpha if it was ruled out', () => {
    expect(run({ alphaToCoverage: false, blendedTargets: [] })).toEqual([0, 0]);
  });
});

test.each([
  ['', 0x11],
  ['layout(depth_less) out float gl_FragDepth;', 0x2011],
  ['layout(depth_greater) out float gl_FragDepth;', 0x4011],
  ['layout(early_fragment_tests) in;', 0x1010],
])('a depth under "%s" is announced as %i', (layout, expected) => {
  const { registers } = compiled('frag', `${layout} void main() { gl_FragDepth = 0.5; }`).launch;
  expect(registers.DB_SHADER_CONTROL).toBe(expected);
});

describe('helper lanes', () => {
  const fragment = 'void main() { colour = dFdy(carried); }';

  test('are off at the export', () => expect(draw(fragment)).toEqual([0, 1, 0, 0, 0, 1, 0, 0]));

  test('stop the device if they are not', () => {
    const andWithLiveLanes = 0x8b7e6b7e;
    const device = withoutWord('fragment', (word) => word === andWithLiveLanes);
    expect(() => draw(fragment, { device })).toThrow('exports from helper lanes');
  });
});

test('a shader that the pipeline runs for each sample sees only that sample in its mask', () => {
  const fragment = 'layout(location = 0) out int mask; void main() { mask = gl_SampleMaskIn[0]; }';
  const [ancillary, coverage] = [0x2000, 0x4000];
  const launches = [false, true].map((sampleShading) => compiled('frag', fragment, { sampleShading }).launch);
  expect(launches.map(({ perSample }) => perSample)).toEqual([false, true]);
  expect(launches.map(({ registers }) => registers.SPI_PS_INPUT_ENA & ~2)).toEqual([coverage, coverage | ancillary]);
});

describe.each([createNirDevice(), createRdna3Device()])('on $name', (device) => {
  test.each([
    ['0', 0],
    ['gl_ShadingRateFlag2HorizontalPixelsEXT', 4],
    ['gl_ShadingRateFlag2VerticalPixelsEXT', 1],
    ['int(position.w) * 5', 5],
  ])('the shading rate %s reaches the fragment shader', (rate, expected) => {
    const extension = '#extension GL_EXT_fragment_shading_rate : require\n';
    const vertex = extension + passOn.replace('}', `gl_PrimitiveShadingRateEXT = ${rate}; }`);
    const fragment = `${extension}layout(location = 0) out vec4 c; void main() { c = vec4(gl_ShadingRateEXT); }`;
    const target = twoPixels();
    const call = triangleCall([target], { attributes: [wholeScreen] });
    compileAndRun(device, [source('vert', vertex), source('frag', fragment)], call);
    expect(floatsOf(target)[0]).toBe(expected);
  });

  describe.each(['first', 'last'])('with the %s vertex provoking', (provokingVertex) => {
    /** Primitive N of three lies over pixel N. Its vertices are numbered from 1, and have the given weights there. */
    const shapes = [
      ['triangles', [[-0.5, -1], [1.5, -1], [-0.5, 7]], [0.375, 0.5, 0.125], [1, 2, 3]],
      ['lines', [[0.25, 0], [1.25, 0]], [0.75, 0.25, 0], [1, 2]],
      ['points', [[0.5, 0]], [1, 0, 0], [1]],
    ]; // prettier-ignore

    test.each(shapes)(
      'the barycentrics of %s are in the order of their vertices',
      (topology, corners, weights, ids) => {
        const vertex = `layout(location = 0) in vec4 place; layout(location = 0) out float id;
        void main() { gl_Position = vec4(place.x / 2.0 - 1.0, place.y, 0, 1); gl_PointSize = 1.0; id = place.z; }`;
        const fragment = `#extension GL_EXT_fragment_shader_barycentric : require
        layout(location = 0) pervertexEXT in float id[];
        layout(location = 0) out vec4 weights; layout(location = 1) out vec4 ids;
        void main() {
          if (int(gl_FragCoord.x) != gl_PrimitiveID) discard;
          weights = vec4(gl_BaryCoordEXT, gl_BaryCoordNoPerspEXT.y);
          ids = vec4(id[0], id[int(gl_FragCoord.w)], id[2], 0);
        }`;
        const places = [0, 1, 2].flatMap((pixel) => corners.flatMap(([x, y], i) => [pixel + x, y, i + 1, 0]));
        const colors = [0, 1].map(() => createImage({ format: 'rgba32float', width: 4 }));
        const attributes = [vec4s(0, bytesOf(...places))];
        const call = triangleCall(colors, {
          topology,
          attributes,
          count: places.length / 4,
          raster: { provokingVertex },
        });
        compileAndRun(device, [source('vert', vertex), source('frag', fragment)], call);
        for (const at of [0, 4, 8]) {
          expect(floatsOf(colors[0]).slice(at, at + 4)).toEqual([...weights, weights[1]]);
          expect(floatsOf(colors[1]).slice(at, at + ids.length)).toEqual(ids);
        }
      },
    );
  });
});

test('the width of a shading rate is exported at bit 4', () => {
  const vertex = `#extension GL_EXT_fragment_shading_rate : require
    void main() { gl_PrimitiveShadingRateEXT = gl_ShadingRateFlag2HorizontalPixelsEXT; }`;
  expect(compiled('vert', vertex).assembly()).toMatch(/v_cndmask_b32.*, 0, 16, /);
});

describe('a clip distance', () => {
  const vertex = `layout(location = 0) out vec4 carried; out float gl_ClipDistance[1]; out float gl_CullDistance[1];
    void main() {
      gl_Position = vec4(gl_VertexIndex - 0.5, 0, 0, 1);
      gl_ClipDistance[0] = 0.5 - gl_VertexIndex;
      gl_CullDistance[0] = 1.0;
    }`;
  const reds = (device) =>
    draw('void main() { colour = vec4(1); }', { vertex, device, topology: 'points', count: 2 }).filter(
      (_, i) => i % 4 === 0,
    );
  const without = (bits) => withRegisters('vertex', (old) => ({ PA_CL_VS_OUT_CNTL: old.PA_CL_VS_OUT_CNTL & ~bits }));

  test('removes a point', () => {
    expect(reds(createRdna3Device())).toEqual([1, 0]);
    expect(compiled('vert', vertex).launch.registers.PA_CL_VS_OUT_CNTL).toBe(0x1400301);
  });
  test('does so only from the cull mask', () => expect(reds(without(1 << 8))).toEqual([1, 1]));
  test('needs the side bus', () => expect(() => reds(without(1 << 24))).toThrow('SIDE_BUS'));
});

describe.each([
  ['a store', 'seen[gl_VertexIndex] = 1;'],
  ['an atomic', 'atomicAdd(seen[gl_VertexIndex], 1);'],
])('%s in a vertex shader with no parameters', (_, statement) => {
  function run(device) {
    const vertex = `layout(location = 0) in vec4 position; layout(binding = 0) buffer Log { int seen[]; };
      void main() { ${statement} gl_Position = position; }`;
    const seen = new Int32Array(3);
    const descriptors = [{ set: 0, binding: 0, index: 0, buffer: new Uint8Array(seen.buffer) }];
    const call = triangleCall([twoPixels()], { attributes: [wholeScreen], descriptors });
    compileAndRun(device, [source('vert', vertex)], call);
    return [...seen];
  }

  test('lands before the position is exported', () => expect(run(createRdna3Device())).toEqual([1, 1, 1]));
  test('stops the device if it may not', () => {
    const waitForStores = 0xbc7c0000;
    expect(() => run(withoutWord('vertex', (word) => word === waitForStores))).toThrow('pixel shaders may start');
  });
});

test.each([
  ['rgba16float', '16_16_16_16_FLOAT', 2, Uint16Array.of(0x3c00, 0x4000, 0x4200, 0x4400), [1, 2, 3, 4]],
  ['rgba8unorm', '8_8_8_8_UNORM', 1, Uint8Array.of(255, 0, 255, 0), [1, 0, 1, 0]],
])('an attribute of %s need only be aligned to its channels', (format, hardware, offset, element, expected) => {
  const data = new Uint8Array(16);
  data.set(new Uint8Array(element.buffer), offset);
  const vertex = `layout(location = 0) in vec4 position; layout(location = 1) in vec4 given;
    layout(location = 0) out vec4 carried; void main() { gl_Position = position; carried = given; }`;
  const colours = draw('void main() { colour = carried; }', {
    vertex,
    options: { vertexAttributes: [{ location: 1, binding: 1, offset: 0, format: hardware }] },
    attributes: [wholeScreen, { location: 1, format, data, offset, stride: 0, perInstance: false }],
  });
  expect(colours.slice(0, 4)).toEqual(expected);
});

test.each([
  ['comp', 'layout(binding = 0) buffer B { uint x; }; void main() { x = gl_WorkGroupID.x; }'],
  ['frag', 'layout(binding = 0) buffer B { uint x; }; void main() { x = 1; }'],
])('a .%s shader starts with 16 user SGPRs, and lists those that it reads', (stage, text) => {
  const { userSgprs, registers } = compiled(stage, text).launch;
  expect((registers.PGM_RSRC2 >> 1) & 31).toBe(16);
  expect(userSgprs).toEqual([{ kind: 'descriptor-set', index: 0 }]);
});

describe('a workgroup that holds many values', () => {
  const wgpMode = 1 << 29;
  function run(device, size, count) {
    const each = (line) => Array.from({ length: count }, (_, k) => line(k)).join('\n');
    const text = `layout(local_size_x = ${size}) in; layout(binding = 0) buffer B { int words[]; };
      void main() {
        uint i = gl_LocalInvocationIndex;
        ${each((k) => `int v${k} = words[i + ${k * size}];`)}
        memoryBarrierBuffer(); barrier();
        ${each((k) => `words[i + ${k * size}] = v${count - 1 - k};`)}
      }`;
    const words = Int32Array.from({ length: size * count }, (_, at) => at);
    const descriptors = [{ set: 0, binding: 0, index: 0, buffer: new Uint8Array(words.buffer) }];
    const [shader] = compileAndRun(device, [source('comp', text)], { descriptors, workgroups: [1, 1, 1] }).shaders;
    expect([words[1], words.at(-1)]).toEqual([size * (count - 1) + 1, size - 1]);
    return shader;
  }

  test('loads them in clauses of at most 32', () => {
    const lengths = [
      ...run(createRdna3Device(), 4, 40)
        .assembly()
        .matchAll(/s_clause (\w+)/g),
    ].map(([, n]) => +n + 1);
    expect(Math.max(...lengths)).toBe(32);
  });

  test.each([
    [64, 120, 0],
    [1024, 120, wgpMode],
    [1024, 200, wgpMode],
  ])('is resident with %i invocations of %i each', (size, count, mode) => {
    const { launch } = run(createRdna3Device(), size, count);
    expect(launch.registers.PGM_RSRC1 & wgpMode).toBe(mode);
    expect(launch.vgprs).toBeLessThanOrEqual(192);
  });

  test('never starts on too few SIMDs', () => {
    const device = withRegisters('compute', ({ PGM_RSRC1 }) => ({ PGM_RSRC1: PGM_RSRC1 & ~wgpMode }));
    expect(() => run(device, 1024, 120)).toThrow('never starts');
  });
});
