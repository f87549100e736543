import { compile } from '@tepui/compiler';
import { describe, expect, test } from 'vitest';
import { createNirDevice } from '../nir/device.js';
import { createRdna3Device } from './device.js';
import { drawStages, frag, vert } from './test-support/early-stages.js';
import { withoutWord, withRegisters } from './test-support/tampered.js';

const capturing = (shader) => shader.replace('layout(location = 0) out', 'layout(location = 0, xfb_offset = 0) out');
const numbering = 'layout(location = 0) out vec4 colour; void main() { colour = vec4(gl_PrimitiveID + 1); }';
const last = { raster: { provokingVertex: 'last' } };

const geometry = (input, output, body, more = '') => `layout(${input}) in; layout(${output}) out;
  layout(location = 0) in vec4 given[]; layout(location = 0, xfb_offset = 0) out vec4 v; ${more}
  void emit(int i, float tag) { gl_Position = gl_in[i].gl_Position; v = vec4(given[i].zw, tag, gl_PrimitiveIDIn); EmitVertex(); }
  void main() { ${body} }`;

const strips = geometry(
  'triangles_adjacency, invocations = 3',
  'triangle_strip, max_vertices = 9',
  `for (int i = 0; i < (gl_PrimitiveIDIn + 4 * gl_InvocationID) % 12; i++) {
    emit((i + gl_InvocationID) % 6, i);
    if (i == 4) EndPrimitive();
  }`,
);

const streams = `layout(points) in; layout(points, max_vertices = 6) out;
  layout(location = 0) in vec4 given[];
  layout(location = 0) out vec4 v;
  layout(location = 1, stream = 1, xfb_buffer = 0, xfb_offset = 4, xfb_stride = 12) out float one;
  layout(location = 2, stream = 3, xfb_buffer = 1, xfb_offset = 0) out dvec3 wide;
  layout(location = 4, stream = 3, xfb_buffer = 3, xfb_offset = 0) out Three { vec2 pair; float[2] list; };
  void main() {
    int id = gl_PrimitiveIDIn;
    for (int i = 0; i < id % 3; i++) { one = id + i / 2.0; EmitStreamVertex(1); }
    gl_Position = gl_in[0].gl_Position; gl_PointSize = 1.0; v = given[0]; EmitStreamVertex(0);
    wide = dvec3(given[0].xyz); pair = vec2(id, 3); list[id & 1] = 5.0; list[~id & 1] = id;
    if (id != 2) EmitStreamVertex(3);
  }`;

const control = (vertices) => `layout(vertices = ${vertices}) out;
  layout(location = 0) in vec4 given[];
  layout(location = 0) out vec4 own[][2]; layout(location = 2) patch out float sums[3];
  void main() {
    int id = gl_InvocationID, from = id % gl_PatchVerticesIn;
    gl_out[gl_InvocationID].gl_Position = gl_in[from].gl_Position;
    own[gl_InvocationID][id & 1] = given[from];
    own[gl_InvocationID][~id & 1] = vec4(id, gl_PrimitiveID, 0, 0);
    barrier();
    if (id < 3) sums[id] = own[${vertices - 1} - id][id & 1].z + own[0][1].y;
    if (id < 3) gl_TessLevelOuter[id] = 1 + (id + gl_PrimitiveID) % 3;
    if (id == 2) { gl_TessLevelOuter[3] = 2.0; gl_TessLevelInner = float[](2, 1 + gl_PrimitiveID % 2); }
  }`;

const evaluation = (layout) => `layout(${layout}) in;
  layout(location = 0) in vec4 own[][2]; layout(location = 2) patch in float sums[3];
  layout(location = 0) out vec4 v;
  void main() {
    int id = gl_PrimitiveID;
    gl_Position = vec4(gl_in[id % gl_PatchVerticesIn].gl_Position.xy + round(gl_TessCoord.xy * 4.0) / 4.0, 0.5, 1);
    gl_PointSize = 1.0;
    v = vec4(round(gl_TessCoord.xy * 64.0), own[id % 3][id & 1].z + sums[id % 3], gl_TessLevelOuter[id % 3]);
  }`;

const patches = (patchVertices, count) => ({ topology: 'patches', patchVertices, count: patchVertices * count });
const tessellating = (vertices, layout) => ({
  vert,
  tesc: control(vertices),
  tese: capturing(evaluation(layout)),
  frag,
});

/** More values than 32 VGPRs hold, all live at once. */
const pressure = (seed) => `float x[40]; for (int i = 0; i < 40; i++) x[i] = floor(${seed} * i);
  float sum = 0; for (int n = 0; n < int(${seed}) % 2 + 1; n++) for (int i = 0; i < 40; i++) { x[i] += x[39 - i]; sum += x[i]; }`;

// prettier-ignore
const cases = {
  'a primitive id in a strip': [{ vert, frag: numbering }, { topology: 'triangle-strip', count: 150 }],
  'a primitive id where all triangles share the provoking vertex': [{ vert, frag: numbering }, { count: 9, indices: Uint32Array.of(1, 2, 0, 3, 4, 0, 5, 9, 0), ...last }],
  'a primitive id and capture, of lines': [{ vert: capturing(vert), frag: numbering }, { topology: 'line-strip', count: 70, buffers: [4000], ...last }],
  'capture from a vertex shader, until the buffer is full': [{ vert: capturing(vert), frag }, { topology: 'triangle-strip', count: 140, instanceCount: 2, buffers: [9000] }],
  'strips, adjacency and invocations': [{ vert, geom: strips, frag }, { topology: 'triangle-strip-adjacency', count: 50, buffers: [12000] }],
  'strips whose last vertex provokes': [{ vert, geom: strips, frag }, { topology: 'triangles-adjacency', count: 60, buffers: [3000], ...last }],
  'streams, of which one fills a buffer': [{ vert, geom: streams, frag }, { topology: 'points', count: 80, buffers: [2000, 2000, 0, 500] }],
  '256 vertices from each of two invocations': [{ vert, geom: geometry('lines, invocations = 2', 'line_strip, max_vertices = 256', 'for (int i = 0; i < 256 - gl_InvocationID; i++) emit(i & 1, i);'), frag }, { topology: 'lines', count: 2, buffers: [16400] }],
  '32 invocations that emit 1,024 components each': [{ vert, geom: geometry('points, invocations = 32', 'points, max_vertices = 8', 'for (int i = 0; i < 8; i++) { for (int k = 0; k < 30; k++) many[k] = vec4(k + i + gl_InvocationID); emit(0, i); }', 'layout(location = 1, xfb_buffer = 1, xfb_offset = 0) out vec4 many[30];') }, { topology: 'points', count: 1, buffers: [5000, 130000], raster: { discard: true } }],
  'a geometry shader after a vertex shader that spills': [{ vert: vert.replace(/}$/, `${pressure('v.z')} v.w = sum; }`), geom: strips, frag }, { topology: 'triangle-strip-adjacency', count: 20, buffers: [5000] }, { maxVgprs: 32 }],
  'a vertex shader that spills its own number': [{ vert: vert.replace(/}$/, `${pressure('position.x')} v = vec4(sum, gl_VertexIndex, gl_InstanceIndex, 1); }`), frag }, { count: 39 }, { maxVgprs: 32 }],
  'patches that grow': [tessellating(5, 'quads, cw'), { ...patches(2, 15), buffers: [16000] }],
  'patches that shrink': [tessellating(3, 'triangles, fractional_even_spacing'), { ...patches(32, 3), buffers: [9000], raster: { tessellationOrigin: 'lower-left' } }],
  'isolines': [tessellating(32, 'isolines'), { ...patches(3, 3), instanceCount: 2, buffers: [2000] }],
  'a primitive id after points from patches': [{ vert, tesc: control(3), tese: evaluation('triangles, point_mode'), frag: numbering }, patches(3, 12)],
  'all stages': [{ ...tessellating(4, 'triangles'), tese: evaluation('triangles'), geom: geometry('triangles, invocations = 2', 'points, max_vertices = 2', 'gl_PointSize = 1.0; emit(gl_InvocationID, 0); gl_PointSize = 1.0; emit(2, 1);') }, { ...patches(3, 10), buffers: [9000] }],
};

describe.each(Object.entries(cases))('%s', (_, [shaders, state, options]) => {
  let expected;
  test.each([
    [32, true],
    [64, false],
  ])('as on the interpreter, in wave%i (optimized: %s)', (waveSize, optimize) => {
    expected ??= drawStages(createNirDevice(), shaders, state).results;
    expect(new Set([...expected.pixels, ...expected.captured.flat()]).size).toBeGreaterThan(2);
    const device = createRdna3Device({ waveSize, ...options });
    expect(drawStages(device, shaders, { ...state, compileOptions: { optimize } }).results).toEqual(expected);
  });
});

test('only whole primitives are captured, and the counters say how many', () => {
  const shaders = { vert: capturing(vert) };
  const { results } = drawStages(createRdna3Device(), shaders, {
    topology: 'triangle-strip',
    count: 5,
    buffers: [140],
  });
  expect(results.captured[0].filter((_, i) => i % 4 === 2)).toEqual([0, 1, 2, 1, 3, 2, 0, 0, 0]);
  expect([results.bytes[0], results.generated[0], results.written[0]]).toEqual([96, 3, 2]);
});

test('16-bit values pass through memory, and are captured in two bytes', () => {
  const shaders = {
    vert: 'layout(location = 0) out f16vec2 h; void main() { h = f16vec2(gl_VertexIndex, -2); }',
    geom: `layout(points) in; layout(points, max_vertices = 1) out;
      layout(location = 0) in f16vec2 given[]; layout(location = 0, xfb_offset = 0) out f16vec2 h;
      void main() { h = given[0].yx; EmitVertex(); }`,
  };
  const { results } = drawStages(createRdna3Device(), shaders, {
    topology: 'points',
    first: 1,
    count: 2,
    buffers: [8],
  });
  expect([...new Uint16Array(Float32Array.from(results.captured[0]).buffer)]).toEqual([0xc000, 0x3c00, 0xc000, 0x4000]);
});

test('merged stages are one shader, which names the earlier stage', () => {
  const { program } = drawStages(createRdna3Device(), ...cases['all stages']);
  expect(program.shaders.map(({ stage, mergedStages }) => [stage, mergedStages])).toEqual([
    ['tess-control', ['vertex']],
    ['geometry', ['tess-eval']],
    ['fragment', undefined],
  ]);
  expect(program.warnings).toEqual([]);
});

describe('a stage that is compiled apart', () => {
  const alone = (name, text, targetOptions = {}) =>
    compile({ sources: [{ name, text: `#version 450\n${text}` }], api: 'vulkan', target: 'rdna3', targetOptions });

  test('gets a warning if it would be merged', () => {
    expect(alone('a.geom', strips).warnings[0].message).toContain(
      'a tess-eval or vertex shader that is compiled apart',
    );
  });

  test('stores the primitive id on request', () => {
    const parameters = (options) => alone('a.vert', vert, options).shaders[0].launch.parameters;
    expect([parameters({}), parameters({ primitiveId: true })]).toEqual([[0], [0, 'primitive-id']]);
  });
});

test('a draw must have the patch size that was compiled in', () => {
  const device = createRdna3Device({ patchControlPoints: 4 });
  expect(() => drawStages(device, ...cases['patches that grow'])).toThrow('compiled for patches of 4 vertices, not 2');
});

describe('the emulator goes by the registers', () => {
  const without = (stage, register, bits) => withRegisters(stage, (all) => ({ [register]: all[register] & ~bits }));
  const name = 'strips, adjacency and invocations';

  test.each([
    ['NGG_WAVE_ID_EN', without('geometry', 'VGT_SHADER_STAGES_EN', 1 << 24)],
    ['the registers allow 0 and', without('geometry', 'GE_MAX_OUTPUT_PER_SUBGROUP', -1)],
    ['never asked for its allocation', withoutWord('geometry', (word) => word === 0xbfb60009)],
  ])('and stops with "%s"', (message, device) => {
    expect(() => drawStages(device, ...cases[name])).toThrow(message);
  });

  test.each([
    ['the barrier', name, withoutWord('geometry', (word) => word === 0xbfbd0000)],
    ['OC_LDS_EN', 'patches that grow', without('tess-eval', 'PGM_RSRC2', 1 << 18)],
    ['LDS_SIZE', 'patches that grow', without('tess-control', 'PGM_RSRC2', 0x1ff << 18)],
    ['GS_VGPR_COMP_CNT', 'a primitive id in a strip', without('vertex', 'PGM_RSRC1', 1 << 30)],
    ['NGG_DISABLE_PROVOK_REUSE', Object.keys(cases)[1], without('vertex', 'VGT_PRIMITIVEID_EN', 4)],
  ])('and does not draw the same without %s', (_, name, device) => {
    const { results } = drawStages(createRdna3Device(), ...cases[name]);
    expect(() => expect(drawStages(device, ...cases[name]).results).toEqual(results)).toThrow();
  });
});
