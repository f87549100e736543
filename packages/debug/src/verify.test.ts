import { lowerIo, prepare } from '@tepui/lowering-passes';
import { scalarCount } from '@tepui/core';
import {
  alu,
  definePass,
  FloatControls,
  intrinsics,
  rewriteAlu,
  rewriteIntrinsics,
  rewriteTex,
  texSourcesOf,
} from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { verify } from './index.js';

const preamble = `#version 460
  #extension GL_EXT_shader_explicit_arithmetic_types : require
  #extension GL_EXT_buffer_reference : require
  #extension GL_EXT_demote_to_helper_invocation : require
  #extension GL_KHR_shader_subgroup_arithmetic : require
`;
const source = (extension, text) => ({ name: `a.${extension}`, text: preamble + text });
const fragment = (body, declarations = '') =>
  source(
    'frag',
    `layout(location = 0) in vec4 c; layout(location = 0) out vec4 o; ${declarations} void main() { ${body} }`,
  );
const sampling = (type, value) => fragment(`o = vec4(${value});`, `layout(binding = 0) uniform ${type} s;`);
const compute = (type, body, size = 4, declarations = '') =>
  source(
    'comp',
    `layout(local_size_x = ${size}) in; layout(binding = 0) buffer B { ${type} v[]; }; ${declarations}
    void main() { uint i = gl_LocalInvocationIndex; ${body} }`,
  );
const geometry = (body) =>
  source(
    'geom',
    `layout(triangles) in; layout(line_strip, max_vertices = 4) out;
    void corner(int i) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } void main() { ${body} }`,
  );
const control = (body) =>
  source('tesc', `layout(vertices = 3) out; layout(location = 0) out float x[]; void main() { ${body} }`);

const onAlu = (name, rewrite) => (shader) =>
  rewriteAlu(shader, (b, instr) =>
    instr.op === alu[name] ? rewrite(b, ...instr.op.sources.map((_, i) => b.aluSource(instr, i))) : undefined,
  );
const swapAlu = (from, to) => onAlu(from, (b, ...sources) => b.alu(alu[to], ...sources));
const onIntrinsic = (name, rewrite) => (shader) =>
  rewriteIntrinsics(shader, (b, instr) => (instr.op === intrinsics[name] ? rewrite(b, instr) : undefined));
const drop = (name) => onIntrinsic(name, () => null);
const swapIntrinsic = (from, to, count) =>
  onIntrinsic(from, (b, i) => b.intrinsic(intrinsics[to], i.sources().slice(0, count), {}, i.components, i.bitSize));
const dropStoreTo = (builtin) =>
  onIntrinsic('store_deref', (_, i) => (i.src(0).data.variable.builtin === builtin ? null : undefined));
const onTex = (change) => (shader) =>
  rewriteTex(shader, (b, tex) => {
    const { sources: _, ...data } = tex.data;
    const sources = texSourcesOf(tex);
    return b.tex(tex.op, { ...sources, ...change(b, sources) }, data, tex.components);
  });
const zeroIndices = (mode) => (shader) =>
  rewriteIntrinsics(shader, (b, access) => {
    const derefs = [];
    for (let deref = access.sources()[0]; deref?.kind === 'deref' && deref.op !== 'var'; deref = deref.src(0))
      derefs.push(deref);
    const indexed = derefs.filter(({ op, data }) => op === 'array' && data.mode === mode).at(-1);
    indexed?.setSrc(1, b.before(indexed).int(0));
    return indexed && access;
  });
const flipNan = onAlu('fge', (b, x, y) => b.inot(b.flt(x, y)));
const dropMax = onAlu('fmax', (_, x) => x);
const regroup = onAlu('fadd', (b, x, y) =>
  y.op === alu.fsub ? b.fsub(b.fadd(x, b.aluSource(y, 0)), b.aluSource(y, 1)) : undefined,
);
const fuse = onAlu('fadd', (b, x, y) =>
  x.op === alu.fmul ? b.ffma(b.aluSource(x, 0), b.aluSource(x, 1), y) : undefined,
);

const pass = (name, run) => definePass({ name, summary: '', run })();
function verdict(sources, run, before = []) {
  const passes = [...prepare(), ...before, pass('suspect', run)];
  const { fault, stopped } = verify({ sources: [sources].flat(), api: 'vulkan', separable: true, passes });
  return fault ? `${fault.pass.name}: ${fault.kind}` : (stopped ?? 'sound');
}

const comparing = compute('vec2', 'v[i].x = v[i].x >= v[i].y ? 1.0 : 2.0;');
const scrubbing = compute('float', 'v[i] = max(sqrt(v[i]), 0.0);');
const cancelling = compute('vec3', 'v[i].x = v[i].x + (v[i].y - v[i].z);', 32);
const exchange = compute('int', 's[i] = v[i]; barrier(); v[i] = s[63u - i];', 64, 'shared int s[64];');

// prettier-ignore
const wrongPasses = {
  'drops a discard': [fragment('if (c.x < 0.0) discard; o = c;'), drop('terminate')],
  'drops a discard of large values': [fragment('if (c.x > 100.0) discard; o = c;'), drop('terminate')],
  'drops a demotion': [fragment('if (c.x < 0.0) demote; o = c;'), drop('demote')],
  'takes no lane for a helper': [fragment('o = dFdx(vec4(helperInvocationEXT()));'), onIntrinsic('is_helper_invocation', (b) => b.constant([0], 1))],
  'drops the depth': [fragment('o = c; gl_FragDepth = c.x;'), dropStoreTo('frag_depth')],
  'drops the sample mask': [fragment('o = c; gl_SampleMask[0] = int(c.x);'), dropStoreTo('sample_mask')],
  'drops early tests': [fragment('o = c;', 'layout(early_fragment_tests) in;'), ({ info }) => delete info.earlyFragmentTests],
  'swaps derivatives': [fragment('o = dFdx(c);'), swapIntrinsic('ddx', 'ddy')],
  'makes a fine derivative coarse': [fragment('o = dFdxFine(c);'), swapIntrinsic('ddx_fine', 'ddx_coarse')],
  'ignores the centroid': [fragment('o = interpolateAtCentroid(c);'), swapIntrinsic('interp_deref_at_centroid', 'load_deref')],
  'ignores an interpolation offset': [fragment('o = interpolateAtOffset(c, vec2(0.25));'), swapIntrinsic('interp_deref_at_offset', 'load_deref', 1)],
  'zeroes a level': [sampling('sampler2D', 'textureLod(s, c.xy, 2.0)'), onTex((b) => ({ lod: b.float(0) }))],
  'zeroes the level of a fetch': [sampling('isampler2D', 'texelFetch(s, ivec2(c.xy), 1)'), onTex((b) => ({ lod: b.int(0) }))],
  'zeroes a bias': [sampling('sampler2D', 'texture(s, c.xy, 1.0)'), onTex((b) => ({ bias: b.float(0) }))],
  'loses a gradient': [sampling('samplerCube', 'textureGrad(s, c.xyz, c.yzw * 0.1, c.wzx * 0.1)'), onTex((_, { ddx }) => ({ ddy: ddx }))],
  'drops a texel offset': [sampling('sampler3D', 'textureOffset(s, c.xyz, ivec3(0, 0, 1))'), onTex((b) => ({ offset: b.constant([0, 0, 0], 32) }))],
  'zeroes a layer': [sampling('sampler2DArray', 'texture(s, c.xyz)'), onTex((b, { coord }) => ({ coord: b.vec([...b.channels(coord).slice(0, 2), b.float(0)]) }))],
  'zeroes a reference': [sampling('sampler2DShadow', 'textureGather(s, c.xy, c.z)'), onTex((b) => ({ comparator: b.float(0) }))],
  'zeroes a sample': [sampling('sampler2DMS', 'texelFetch(s, ivec2(c.xy), 2)'), onTex((b) => ({ sample: b.int(0) }))],
  'drops an image store': [fragment('imageStore(m, ivec3(gl_FragCoord.xy, 1), c);', 'layout(binding = 0, rgba16f) uniform imageCube m;'), drop('image_store')],
  'drops an image atomic': [compute('int', 'imageAtomicAdd(m, 1, v[i]);', 4, 'layout(binding = 1, r32i) uniform iimageBuffer m;'), drop('image_atomic')],
  'drops a store through an address': [compute('int', 'p.x = v[i];', 1, 'layout(buffer_reference) buffer P { int x; }; layout(push_constant) uniform C { P p; };'), drop('store_deref')],
  ...Object.fromEntries(['int8_t', 'int16_t', 'int', 'int64_t'].flatMap((type) => [
    [`makes a shift of ${type} unsigned`, [compute(type, 'v[i] >>= 1;'), swapAlu('ishr', 'ushr')]],
    [`makes a minimum of u${type} signed`, [compute(`u${type}`, `v[i] = min(v[i], u${type}(2));`), swapAlu('umin', 'imin')]],
  ])),
  'loses the high word': [compute('uint64_t', 'v[i] += 1ul;'), onAlu('iadd', (b, x, y) => (x.bitSize === 64 ? b.u2u64(b.u2u32(b.iadd(x, y))) : undefined))],
  'multiplies doubles as floats': [compute('double', 'v[i] *= v[i];'), onAlu('fmul', (b, x, y) => b.f2f64(b.fmul(b.f2f32(x), b.f2f32(y))))],
  'flips a comparison for NaN': [comparing, flipNan],
  'drops a maximum that removes NaN': [scrubbing, dropMax],
  'loses a cancellation': [cancelling, regroup],
  'fuses what is precise': [compute('vec3', 'precise float x = v[i].x * v[i].y + v[i].z; v[i].x = x;'), fuse],
  'drops a barrier': [exchange, drop('barrier')],
  'drops a store to shared memory': [exchange, onIntrinsic('store_deref', (_, i) => (i.src(0).data.mode === 'shared' ? null : undefined))],
  'changes a scan': [compute('int', 'v[i] = subgroupInclusiveAdd(v[i]);'), swapIntrinsic('inclusive_scan', 'exclusive_scan')],
  'changes a sum that lanes race for': [compute('int', 'v[0] += 3;'), swapAlu('iadd', 'isub')],
  'forwards past a buffer that may alias': [
    compute('int', 'v[i] = 7; w[i] = 8; v[i + 4u] = v[i];', 4, 'layout(binding = 1) buffer W { int w[]; };'),
    onIntrinsic('load_deref', (b, i) => (i.src(0).data.mode === 'ssbo' ? b.int(7) : undefined)),
  ],
  'drops a clip distance': [[source('vert', 'layout(location = 0) in vec4 p; layout(location = 0) out vec4 c; void main() { gl_Position = c = p; gl_ClipDistance[0] = p.x; }'), fragment('o = c;')], dropStoreTo('clip_distance')],
  'joins two strips': [geometry('corner(0); corner(1); EndPrimitive(); corner(2); corner(0);'), drop('end_primitive')],
  'drops a vertex': [geometry('corner(0); corner(1);'), drop('emit_vertex')],
  'reads the wrong vertex': [[source('vert', 'layout(location = 0) in vec4 p; void main() { gl_Position = p; }'), geometry('corner(2);')], zeroIndices('input')],
  'drops a tessellation level': [control('gl_TessLevelInner[0] = 2.0;'), dropStoreTo('tess_level_inner')],
  'writes the wrong control point': [control('x[gl_InvocationID] = float(gl_InvocationID);'), zeroIndices('output')],
};

describe('verify', () => {
  it.each(Object.entries(wrongPasses))('blames a pass that %s', (_, [sources, run]) => {
    expect(verdict(sources, run)).toBe('suspect: miscompile');
  });

  it.each(Object.entries(wrongPasses))('blames no pass of ours where one %s', (_, [sources]) => {
    const passes = 'prepare-for-hardware, lower-alu-to-scalar, optimize, lower-io, optimize, optimize-late';
    const { fault, stopped } = verify({ sources: [sources].flat(), api: 'vulkan', separable: true, passes });
    expect(fault?.problem ?? stopped).toBeUndefined();
  });

  // prettier-ignore
  it.each([
    ['fuses', compute('vec3', 'v[i].x = v[i].x * v[i].y + v[i].z;'), fuse],
    ['divides by a reciprocal', compute('vec2', 'v[i].x = floor(v[i].x / v[i].y);'), onAlu('fdiv', (b, x, y) => b.fmul(x, b.frcp(y)))],
    ['takes a product with zero for zero', compute('float', 'v[i] = floatBitsToInt(v[i] * 0.0);'), onAlu('fmul', (b) => b.float(0))],
    ['changes the sign of a half zero', compute('float16_t', 'v[i] *= 0.0hf;'), onAlu('fmul', (b) => b.float(0, 16))],
    ['gives a remainder by zero another value', compute('uvec2', 'v[i].x %= v[i].y;'), onAlu('umod', (b, x, y) => b.isub(x, b.imul(b.udiv(x, y), y)))],
    ['wraps a conversion that is out of range', compute('float', 'v[i] = uint(v[i]);'), swapAlu('f2u32', 'f2i32')],
    ['makes a derivative fine', fragment('o = dFdx(c * c);'), swapIntrinsic('ddx', 'ddx_fine')],
    ['drops a barrier that nothing needs', compute('int', 'v[i]++; barrier(); v[i]++;', 64), drop('barrier')],
    ['demotes for a discard', fragment('if (c.x < 0.0) discard; o = dFdx(c);'), swapIntrinsic('terminate', 'demote')],
  ])('accepts a pass that %s', (_, sources, run) => {
    expect(verdict(sources, run)).toBe('sound');
  });

  it.each([
    ['flips a comparison', comparing, flipNan],
    ['drops a maximum', scrubbing, dropMax],
    ['regroups a sum', cancelling, regroup],
  ])('accepts under fast math a pass that %s', (_, sources, run) => {
    expect(verdict(sources, run, [pass('opt-in', ({ info }) => (info.fastMath = true))])).toBe('sound');
  });

  it('accepts a pass that computes mediump values in halves', () => {
    const inHalves = (shader) =>
      rewriteAlu(shader, (b, instr) => {
        if (instr.op !== alu.fadd || !(instr.controls & FloatControls.mediump)) return undefined;
        return b.f2f32(b.fadd(b.f2f16(b.aluSource(instr, 0)), b.f2f16(b.aluSource(instr, 1))));
      });
    const relax = pass('relax', (shader) =>
      rewriteAlu(shader, (_, instr) => Object.assign(instr, { controls: FloatControls.mediump })),
    );
    expect(verdict(fragment('o = c + c.yzwx;'), inHalves, [relax])).toBe('sound');
  });

  describe.each([
    ['locations', {}],
    ['scalars', { typeSize: scalarCount }],
  ])('with uniforms and inputs lowered in %s', (_, unit) => {
    const text = `#version 330
      uniform struct { vec2 a; mat3 b; } lights[2]; uniform int i; in vec2 corners[3];
      void main() { gl_Position = vec4(lights[i & 1].b[2] + lights[0].a.y, corners[i & 1].y); }`;
    const lowering = [...prepare(), lowerIo({ modes: ['input', 'output', 'uniform'], ...unit })];
    const run = (...more) => verify({ sources: [{ name: 'a.vert', text }], passes: [...lowering, ...more] });

    it('goes on', () => {
      const { fault, stopped } = run();
      expect(fault?.problem ?? stopped).toBeUndefined();
    });

    it('blames a pass that ignores their offsets', () => {
      const ignoring = pass(
        'ignoring',
        onIntrinsic('load_uniform', (b, load) => (load.setSrc(0, b.int(0)), load)),
      );
      expect(run(ignoring).fault.pass.name).toBe('ignoring');
    });
  });
});

it('the passes for tessellation and for the primitive id are not blamed', () => {
  const stages = {
    vert: 'layout(location = 0) in vec4 p; void main() { gl_Position = p; }',
    tese: 'layout(triangles) in; void main() { gl_Position = gl_in[0].gl_Position * gl_TessCoord.x; }',
    frag: 'layout(location = 0) out vec4 c; void main() { c = vec4(gl_PrimitiveID); }',
  };
  const sources = Object.entries(stages).map(([stage, text]) => ({
    name: `a.${stage}`,
    text: `#version 450\n${text}`,
  }));
  const { fault, stopped } = verify({ sources, api: 'opengl', target: 'rdna3' });
  expect([fault, stopped]).toEqual([undefined, expect.stringContaining("after 'lower-patch-io'")]);
});
