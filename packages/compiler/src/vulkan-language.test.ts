/** The extensions of Vulkan GLSL: what they compute, and that the same comes out of the SPIR-V that we write. */
import { Interpreter } from '@tepui/nir/interpreter';
import { describe, expect, it } from 'vitest';
import { compile } from './index.js';

const header = (extensions, version = '450') =>
  `#version ${version}\n${(extensions.match(/\w+/g) ?? []).map((name) => `#extension GL_${name} : enable\n`).join('')}`;
const comp = (extensions, globals, body) => ({
  name: 'a.comp',
  text: `${header(extensions)}layout(binding = 0) buffer R { int r[]; }; ${globals} void main() { ${body} }`,
});
const frag = (extensions, globals, body) => ({ ...comp(extensions, globals, body), name: 'a.frag' });
const build = (source, options) =>
  compile({ sources: [source], api: 'vulkan', target: 'spirv', validate: true, ...options });
const assemblyOf = (source, options) => build(source, options).shaders[0].assembly();

function errorOf(source, options) {
  try {
    build(source, options);
  } catch (error) {
    return error.diagnostics.find(({ severity }) => severity === 'error');
  }
  return undefined;
}

/** Runs the source, and then our SPIR-V for it, on a buffer that starts as `given`. */
function expectResults(source, given, expected, options) {
  for (const input of [source, { name: 'a.spv', bytes: build(source).shaders[0].code }]) {
    const [{ nir }] = build(input, { target: 'nir', passes: 'specialize, prepare', stopAt: 'nir', ...options }).shaders;
    const words = new Int32Array(32);
    words.set(given);
    new Interpreter(nir, { buffer: () => new Uint8Array(words.buffer) }).dispatch([1, 1, 1]);
    expect([...words.subarray(0, expected.length)], input.name).toEqual(expected);
  }
}

describe('what glslc lets pass', () => {
  const writeonly = 'layout(binding = 1) writeonly buffer W { int w; };';
  it.each([
    [comp('', writeonly, 'w *= 2;'), "'writeonly'"],
    [comp('', writeonly, 'atomicOr(w, 2);'), "'writeonly'"],
    [comp('', '\n#extension GL_EXT_control_flow_attributes : require\n', ''), 'before all declarations'],
    [{ name: 'a.frag', text: '#version 330\nvoid main() { gl_FragColor = vec4(1); }' }, 'not available in Vulkan'],
  ])('is silent for Vulkan, unless it is strict (%#)', (source, message) => {
    expect(build(source).warnings).toEqual([]);
    expect(errorOf(source, { strict: true }).message).toContain(message);
  });

  const reference = 'layout(buffer_reference) buffer C { int x; }; layout(push_constant) uniform P { C c; };';
  // prettier-ignore
  it.each([
    ['restrict references', comp('EXT_buffer_reference', `${reference} restrict C g; void f(restrict C p) { p.x = 1; }`, 'restrict C a = c, b = a; g = b; f(g);'), 'OpStore'],
    ['a redeclared stencil value', frag('ARB_shader_stencil_export', 'out int gl_FragStencilRefARB;', 'gl_FragStencilRefARB = 3;'), 'FragStencilRefEXT'],
    ['types that subgroup extensions bring', comp('KHR_shader_subgroup_arithmetic EXT_shader_subgroup_extended_types_int8', '', 'r[0] = subgroupAdd(int8_t(r[1]));'), 'OpGroupNonUniformIAdd'],
    ['a texture with the precision of its sampler type', { name: 'a.frag', text: `${header('', '310 es')}precision highp sampler3D;
      layout(binding = 0) uniform texture2D a; layout(binding = 1) uniform texture3D b; void main() {}` }, 'OpEntryPoint'],
    ['nonprivate on what never changes', frag('KHR_memory_scope_semantics', 'layout(binding = 1) nonprivate uniform U { nonprivate int u; }; layout(binding = 2) nonprivate uniform sampler2D s;', 'r[0] = u;'), 'OpLoad'],
  ])('includes %s', (_, source, instruction) => expect(assemblyOf(source)).toContain(instruction));

  it('does not include restrict on a number', () => {
    expect(errorOf(comp('', '', 'restrict int x;')).message).toContain('not allowed on a local variable');
  });
});

// prettier-ignore
it.each([
  [comp('NV_cooperative_vector', 'coopvecNV<float, 8> v;', ''), "extension 'GL_NV_cooperative_vector' is not supported"],
  [comp('NV_shader_invocation_reorder', '', 'hitObjectNV h;'), "extension 'GL_NV_shader_invocation_reorder' is not supported"],
  [comp('', '\n#extension GL_EXT_descriptor_heap : require\n', ''), "extension 'GL_EXT_descriptor_heap' is not supported"],
])('names what it lacks (%#)', (source, message) => expect(errorOf(source)).toMatchObject({ cause: 'unsupported', message }));

it('splits a half into a 16-bit exponent and joins it again', () => {
  const body = 'int16_t e; float16_t m = frexp(float16_t(r[0]), e); r[0] = int(e); r[1] = int(ldexp(m, -e + 8s));';
  expectResults(comp('AMD_gpu_shader_half_float AMD_gpu_shader_int16', '', body), [12], [4, 12]);
});

describe('integer dot products', () => {
  const dots = 'EXT_integer_dot_product EXT_shader_explicit_arithmetic_types';
  const packed = comp(
    'EXT_integer_dot_product',
    '',
    `int a = r[0], b = r[1];
    r[0] = dotPacked4x8EXT(a, b); r[1] = int(dotPacked4x8EXT(uint(a), uint(b)));
    r[2] = dotPacked4x8EXT(a, uint(b)); r[3] = dotPacked4x8EXT(uint(a), b);
    r[4] = dotPacked4x8AccSatEXT(a, b, -2147483647); r[5] = int(dotPacked4x8AccSatEXT(uint(a), uint(b), 0xfffffff0u));`,
  );
  // The bytes are (1, 2, 3, -1) and (-2, 5, 6, 127).
  const [given, expected] = [
    [0xff030201, 0x7f0605fe],
    [-101, 32667, 155, 32411, -(2 ** 31), -1],
  ];

  it('take the bytes of words with either sign', () => expectResults(packed, given, expected));

  it('give the same when they are spelled out', () => {
    expectResults(packed, given, expected, { passes: 'prepare, lower-alu{ops=sdot_4x8+udot_4x8+sudot_4x8}' });
    expect(assemblyOf(packed, { target: 'rdna3' })).toContain('s_endpgm');
  });

  it('stay whole in SPIR-V, with no need for 8-bit integers', () => {
    expect(assemblyOf(packed).match(/Op\w+Dot\b|Capability Int8/g)).toEqual(['OpSDot', 'OpUDot', 'OpSUDot', 'OpSUDot']);
  });

  it('widen small vectors', () => {
    const body = `r[1] = dotEXT(i8vec2(r[0]), u8vec2(r[0])); r[2] = dotAccSatEXT(i16vec3(r[0]), i16vec3(r[0]), 2147483640);
      r[3] = int(dotEXT(i64vec2(r[0]), u64vec2(1ul << 40)) >> 40);`;
    expectResults(comp(dots, '', body), [-100], [-100, -31200, 2147483647, -200]);
  });
});

describe('arithmetic on buffer references', () => {
  const references = 'EXT_buffer_reference2 EXT_shader_explicit_arithmetic_types_int64';
  const blocks = `layout(buffer_reference) buffer Padded { int x; };
    layout(buffer_reference, buffer_reference_align = 4) buffer Tight { vec3 v; };
    layout(buffer_reference) buffer Open { int x[]; };`;

  it('moves by the size of the block, rounded up to its alignment', () => {
    const body = `int n = r[0]; Padded p = Padded(1000ul); Tight t = Tight(1000ul), u = t;
      r[0] = int(uint64_t(p + n)); r[1] = int(uint64_t(t[n])); r[2] = int(uint64_t(2u + t)); r[3] = int(uint64_t(p - n));
      u += 5; u -= n; r[4] = int(t - u); r[5] = int(uint64_t(t + uint(n)) >> 32);`;
    expectResults(comp(references, blocks, body), [-2], [968, 976, 1024, 1032, -7, 12]);
  });

  it.each([
    [references, 'Open(0ul) + 1;', 'no known size'],
    [references, 'Tight(0ul) + 1.0;', 'moves by an integer'],
    [references, '1 - Tight(0ul);', 'invalid operands'],
    [references.replace('2', ''), 'Tight(0ul)[1];', 'GL_EXT_buffer_reference2'],
  ])('has limits (%#)', (extensions, body, message) => {
    expect(errorOf(comp(extensions, blocks, body)).message).toContain(message);
  });
});

describe('a null initialiser', () => {
  it('zeroes any value, and shared memory', () => {
    const globals = `struct S { double d; bool b; mat2 m[2]; }; shared int total[3] = {};
      layout(constant_id = 0) const int N = 2;`;
    const body = `for (int i = 0; i < 2; i++) {
        S s = {}; int a[N] = {}; ivec2 v[2] = { {}, { 1, 2 } };
        r[0] = int(s.d) + int(s.b) + int(s.m[1][1].y) + v[0].y; r[1] = a[N - 1];
        s.d = 1.0; a[N - 1] = 7;
      }
      r[2] = total[r[3]];`;
    const source = comp('EXT_null_initializer', globals, body);
    expectResults(source, [9, 9, 9, 2], [0, 0, 0], { specialization: { 0: 5 } });
    expect(assemblyOf(source)).toMatch(/%total = OpVariable \S+ Workgroup %/);
  });

  it.each([
    ['EXT_null_initializer', 'shared int s = 0;', 'cannot have an initialiser'],
    ['EXT_null_initializer', 'int a[] = {};', 'no null value'],
    ['', 'int a = {};', 'GL_EXT_null_initializer'],
  ])('has limits (%#)', (extensions, globals, message) => {
    expect(errorOf(comp(extensions, globals, '')).message).toContain(message);
  });
});

describe('scopes and semantics', () => {
  const scoped = (body) =>
    comp('KHR_memory_scope_semantics', 'shared int s; layout(binding = 1, r32i) uniform iimage2D i;', body);
  const order = (semantics, scope = 'Device') =>
    `gl_Scope${scope}, gl_StorageSemanticsBuffer, gl_Semantics${semantics}`;
  const relaxed = 'gl_ScopeDevice, 0, 0';

  it('do not change what an atomic function computes', () => {
    const body = `atomicStore(s, 5, ${relaxed}); r[1] = atomicAdd(s, 2, ${relaxed});
      r[2] = atomicCompSwap(s, 7, 9, ${relaxed}, 0, 0); r[0] = atomicLoad(s, ${relaxed});`;
    expectResults(scoped(body), [], [9, 5, 7]);
  });

  it.each([
    [`atomicStore(r[1], r[0]++, ${order('Release')});`, 'Store MemoryBarrier AtomicStore'],
    [`atomicLoad(r[0], ${order('Acquire')});`, 'AtomicLoad MemoryBarrier'],
    [`atomicOr(r[0], 1, ${order('AcquireRelease')});`, 'MemoryBarrier AtomicOr MemoryBarrier'],
    [`atomicOr(r[0], 1, ${order('AcquireRelease', 'Invocation')});`, 'AtomicOr'],
    [`imageAtomicStore(i, ivec2(0), r[0]++, ${order('Release')});`, 'Store MemoryBarrier AtomicExchange'],
    [`imageAtomicLoad(i, ivec2(0), ${order('Acquire')});`, 'AtomicLoad MemoryBarrier'],
    [`memoryBarrier(${order('Release')});`, 'MemoryBarrier'],
    [`controlBarrier(gl_ScopeWorkgroup, ${relaxed});`, 'ControlBarrier'],
  ])('order %s', (body, instructions) => {
    expect(assemblyOf(scoped(body)).match(/(?<=Op)(Store|Atomic\w+|\w+Barrier)/g)).toEqual(instructions.split(' '));
  });

  it.each([
    [`atomicStore(s, 1, ${order('Acquire')});`, 'do not acquire'],
    [`atomicLoad(s, ${order('Release')});`, 'do not release'],
    [`atomicAdd(s, 1, ${order('MakeVisible')});`, 'go together'],
    ['atomicAdd(s, 1, 9, 0, 0);', 'gl_Scope'],
    ['atomicAdd(s, 1, r[0], 0, 0);', 'plain constant'],
    [`memoryBarrier(${order('Relaxed')});`, 'acquire or release'],
  ])('refuse %s', (body, message) => expect(errorOf(scoped(body)).message).toContain(message));
});

describe('derivatives in a compute shader', () => {
  const slopes = (layout) =>
    comp(
      'KHR_compute_shader_derivatives',
      `layout(local_size_x = 4, local_size_y = 2 ${layout}) in;`,
      `float v = float(gl_LocalInvocationIndex * gl_LocalInvocationIndex);
      r[gl_LocalInvocationID.y * 4 + gl_LocalInvocationID.x] = int(100.0 * dFdxFine(v) + dFdyFine(v));`,
    );

  it.each([
    [', derivative_group_quadsKHR', [116, 124, 532, 540, 916, 924, 1332, 1340]],
    [', derivative_group_linearKHR', [104, 108, 504, 508, 920, 924, 1320, 1324]],
    ['', [0, 0, 0, 0, 0, 0, 0, 0]],
  ])('follow the layout%s', (layout, expected) => expectResults(slopes(layout), [1], expected));

  it('let sampling choose its level', () => {
    const sampling = (layout) =>
      comp(
        'NV_compute_shader_derivatives',
        `layout(local_size_x = 4 ${layout}) in; layout(binding = 1) uniform isampler2D s;`,
        'r[0] = texture(s, vec2(r[1]), 1.0).x;',
      );
    expect(assemblyOf(sampling(', derivative_group_linearNV'))).toContain('ImplicitLod');
    expect(assemblyOf(sampling(''))).toContain('ExplicitLod');
    expect(errorOf(sampling(', derivative_group_quadsNV')).message).toContain('groups of four');
  });
});

it('reads a clock each time that it is asked to', () => {
  const body =
    'uvec2 a = clock2x32ARB(), b = clock2x32ARB(), c = clockRealtime2x32EXT(); r[0] = int(b.x > a.x && c.x > b.x);';
  expectResults(comp('ARB_shader_clock EXT_shader_realtime_clock', '', body), [], [1]);
});

it('keeps accesses inside a critical section, which stands once in main', () => {
  const [begin, end] = ['beginInvocationInterlockARB();', 'endInvocationInterlockARB();'];
  const locked = (body) => frag('ARB_fragment_shader_interlock', '', body);
  const source = locked(`int early = r[0]; ${begin} r[1] = r[0] + early; ${end}`);
  expect(
    assemblyOf(source)
      .match(/PixelInterlockOrdered|Op(Load|Store|Begin|End)/g)
      .join(' '),
  ).toBe('PixelInterlockOrdered OpLoad OpBegin OpLoad OpStore OpEnd');
  expect(errorOf(source, { target: 'vc4' }).message).toContain('begin_invocation_interlock');
  expect(errorOf(locked(end + begin)).message).toContain('once');
  expect(errorOf(locked(`if (r[0] > 0) ${begin}`)).message).toContain('outside control flow');
});

it.each([
  ['void main() [[maximally_reconverges]] {}', 'MaximallyReconvergesKHR'],
  ['[[subgroup_uniform_control_flow]] void main() {}', 'SubgroupUniformControlFlowKHR'],
])('takes the attribute of %s', (main, mode) => {
  const text = header('EXT_maximal_reconvergence EXT_subgroup_uniform_control_flow') + main;
  expect(assemblyOf({ name: 'a.comp', text })).toContain(mode);
});

it('gives resources of several kinds at one binding one place on RDNA3, with room for any', () => {
  const globals = `layout(binding = 1, r32i) uniform iimageBuffer texels[2];
    layout(binding = 1, r32i) uniform iimage2D pictures[3]; layout(binding = 0) uniform sampler2D unused;
    layout(binding = 2) uniform sampler2D unusedToo; layout(binding = 2) uniform U { int u; };`;
  const source = comp('', globals, 'imageStore(pictures[1], ivec2(r[u]), imageLoad(texels[1], 0));');
  expect(build(source, { target: 'rdna3' }).shaders[0].launch.descriptors).toMatchObject([
    { binding: 0, kind: 'storage-buffer', offset: 0, stride: 16 },
    { binding: 1, offset: 32, stride: 32, count: 3, mutable: true },
    { binding: 2, kind: 'uniform-buffer' },
  ]);
});

it('reads and writes a buffer by byte offsets, each scalar within its bounds', () => {
  const text = `; Version: 1.3
    OpCapability Shader OpCapability RawAccessChainsNV OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Floats ArrayStride 4 OpMemberDecorate %B 0 Offset 0 OpDecorate %B Block
    OpDecorate %b DescriptorSet 0 OpDecorate %b Binding 0
    %void = OpTypeVoid %Main = OpTypeFunction %void %float = OpTypeFloat 32 %uint = OpTypeInt 32 0
    %uvec3 = OpTypeVector %uint 3 %Floats = OpTypeRuntimeArray %float %B = OpTypeStruct %Floats
    %pB = OpTypePointer StorageBuffer %B %b = OpVariable %pB StorageBuffer %p3 = OpTypePointer StorageBuffer %uvec3
    %0u = OpConstant %uint 0 %1u = OpConstant %uint 1 %4u = OpConstant %uint 4 %16u = OpConstant %uint 16
    %120u = OpConstant %uint 120
    %main = OpFunction %void None %Main %entry = OpLabel
    %last = OpRawAccessChainNV %p3 %b %0u %0u %120u RobustnessPerComponentNV %v = OpLoad %uvec3 %last Aligned 4
    %second = OpRawAccessChainNV %p3 %b %16u %1u %4u RobustnessPerElementNV OpStore %second %v Aligned 4
    OpReturn OpFunctionEnd`;
  const source = { name: 'a.spvasm', text };
  const given = Array.from({ length: 32 }, (_, i) => i);
  expectResults(source, given, [0, 1, 2, 3, 4, 30, 31, 0, 8]);
  expect(assemblyOf(source)).toContain('OpArrayLength');
});

it('promotes a narrow unsigned argument to int, and not to uint', () => {
  const body = 'r[0] = bitfieldExtract(uint16_t(r[0]), 0, 2); r[1] = pick(uint8_t(r[1]));';
  const overloads = 'int pick(int x) { return 1; } int pick(uint x) { return 2; }';
  expectResults(comp('EXT_shader_explicit_arithmetic_types', overloads, body), [3, 0], [-1, 1]);
});
