import { Interpreter } from '@tepui/nir/interpreter';
import { describe, expect, it } from 'vitest';
import { compile } from './index.js';

const options = { api: 'vulkan', validate: true };
const translated = (source, more) => compile({ sources: [source], ...options, ...more }).shaders[0];

/** Each way in which a driver can come to set the constants, as the source that it then compiles. */
const routes = {
  'on the source': (source) => source,
  'on our SPIR-V': (source) => ({ name: 'a.spv', bytes: translated(source, { target: 'spirv' }).code }),
  'on our unoptimised SPIR-V': (source) => ({
    name: 'a.spv',
    bytes: translated(source, { target: 'spirv', optimize: false }).code,
  }),
  'on prepared NIR text': (source) => ({
    name: 'a.nir',
    text: translated(source, { passes: 'prepare, lower-indirect-derefs, optimize', stopAt: 'nir' }).assembly(),
  }),
};

const glsl = (globals, body) => ({
  name: 'a.comp',
  text: `#version 450
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #extension GL_KHR_shader_subgroup_clustered : require
    layout(local_size_x_id = 1) in;
    layout(binding = 0) buffer Data { int v[]; };
    layout(constant_id = 0) const int N = 2;
    ${globals}
    void main() { ${body} }`,
});

/** `%in` is 4, `%A` is `int[N]`, `%S` is `{ %A, int }`, and `%result` is stored. */
const spirv = (declarations, body) => ({
  name: 'a.spvasm',
  text: `; Version: 1.4
    OpCapability Shader OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %data OpExecutionMode %main LocalSize 1 1 1
    OpName %S "S" OpName %Twin "Twin"
    OpDecorate %words ArrayStride 4 OpDecorate %Data Block OpMemberDecorate %Data 0 Offset 0
    OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0 OpDecorate %N SpecId 0
    %void = OpTypeVoid %Main = OpTypeFunction %void %bool = OpTypeBool %int = OpTypeInt 32 1
    %words = OpTypeRuntimeArray %int %Data = OpTypeStruct %words %pData = OpTypePointer StorageBuffer %Data
    %pWord = OpTypePointer StorageBuffer %int %pLocal = OpTypePointer Function %int
    %data = OpVariable %pData StorageBuffer
    %0i = OpConstant %int 0 %1i = OpConstant %int 1 %4i = OpConstant %int 4 %7i = OpConstant %int 7
    %N = OpSpecConstant %int 2 %A = OpTypeArray %int %N %null = OpConstantNull %A %pA = OpTypePointer Function %A
    %S = OpTypeStruct %A %int %Twin = OpTypeStruct %A %int
    ${declarations}
    %main = OpFunction %void None %Main %entry = OpLabel
    ${body.replace('%in ;', '%pIn = OpAccessChain %pWord %data %0i %1i %in = OpLoad %int %pIn')}
    %pOut = OpAccessChain %pWord %data %0i %0i OpStore %pOut %result
    OpReturn OpFunctionEnd`,
});

const fill = (name) => `for (int k = 0; k < N; k++) ${name}[k] = v[1] + k;`;
const sum = 'int sum(int x[N]) { int s = 0; for (int k = 0; k < N; k++) s += x[k]; return s; }';

// With N = 5 and v[1] = 4, each leaves its result in v[0].
const cases = [
  ['an argument', glsl(sum, `int a[N]; ${fill('a')} v[0] = sum(a);`), 30],
  ['an out argument', glsl(`void f(out int x[N]) { ${fill('x')} }`, 'int a[N]; f(a); v[0] = a[v[1]];'), 8],
  ['a result', glsl(`int[N] f() { int x[N]; ${fill('x')} return x; }`, 'v[0] = f()[v[1]];'), 8],
  ['a constant index past the default', glsl('', 'int a[N]; a[4] = v[1]; a[3] = 1; v[0] = a[4] + a[3];'), 5],
  ['an inner dimension', glsl('', `int a[2][N], b[2][N]; ${fill('a[1]')} b = a; v[0] = b[1][4];`), 8],
  [
    'a member of a structure',
    glsl('struct S { int a[N]; int z; };', `int a[N]; ${fill('a')} S s = S(a, 100), t = s; v[0] = t.a[4] + t.z;`),
    108,
  ],
  [
    'a comparison',
    glsl('', `int a[N], b[N]; ${fill('a')} b = a; v[0] = int(a == b); b[4] = 0; v[0] += 2 * int(a != b);`),
    3,
  ],
  ['a choice', glsl('', `int a[N], b[N]; ${fill('a')} ${fill('b')} b[4] = 1; v[0] = (v[1] > 9 ? a : b)[4];`), 1],
  ['a shared array', glsl(`shared int a[N]; shared int z; ${sum}`, `z = 100; ${fill('a')} v[0] = sum(a) + z;`), 130],
  ['a member of a block', glsl(`layout(binding = 1) buffer B { int a[N]; }; ${sum}`, 'v[0] = sum(a);'), 15],
  [
    'what a device address points to',
    glsl('layout(buffer_reference) buffer R { int a[N]; };', 'R(16ul).a = R(0ul).a; v[0] = R(16ul).a[3];'),
    4,
  ],
  [
    'an array of arrays of buffers',
    glsl('layout(binding = 1) buffer B { int x; } b[2][N];', 'v[0] = b[1][v[1]].x + 100 * b[1][0].x;'),
    610,
    'on the source',
  ],
  ['a size that is zero by default', glsl('shared int a[N / 4];', 'a[0] = v[1]; v[0] = a[0] + a.length();'), 5],
  ['a size that is negative by default', glsl('', 'int a[N - 3]; a[1] = v[1]; v[0] = a[1] + a.length();'), 6],
  ['a size from another length', glsl('', 'int a[N], b[a.length() + 1]; v[0] = b.length();'), 6],
  ['a size from functions', glsl('', 'int a[max(N, 3) + min(uint(N), 4u) + abs(-N)]; v[0] = a.length();'), 14],
  [
    'a size of another width',
    glsl('', 'int a[uint16_t(N)], b[uint(uint8_t(-N))]; v[0] = a.length() + b.length();'),
    256,
  ],
  ['the size of a cluster', glsl('', 'v[0] = subgroupClusteredAdd(v[1], N - 1);'), 16, undefined, 8],
  [
    'a null variable',
    spirv(
      '',
      '%a = OpVariable %pA Function %null %in ; OpStore %a %null %p = OpAccessChain %pLocal %a %in %x = OpLoad %int %p %result = OpIAdd %int %x %N',
    ),
    5,
  ],
  [
    'a null stored over other values',
    spirv(
      '',
      `%a = OpVariable %pA Function %in ; %p = OpAccessChain %pLocal %a %in OpStore %p %7i OpStore %a %null
      %result = OpLoad %int %p`,
    ),
    0,
  ],
  [
    'a structure constant around a null array',
    spirv(
      '%s = OpConstantComposite %S %null %7i %pS = OpTypePointer Function %S',
      `%a = OpVariable %pS Function %s
      %whole = OpLoad %S %a %x = OpCompositeExtract %int %whole 0 4 %y = OpCompositeExtract %int %whole 1
      %result = OpIAdd %int %x %y`,
    ),
    7,
  ],
  [
    'insertion and selection',
    spirv(
      '',
      `%in ; %a = OpCompositeInsert %A %in %null 4 %c = OpIEqual %bool %in %4i %b = OpSelect %A %c %a %null
      %result = OpCompositeExtract %int %b 4`,
    ),
    4,
  ],
  [
    'a list of all the elements',
    spirv('', '%in ; %a = OpCompositeConstruct %A %0i %1i %1i %1i %in %result = OpCompositeExtract %int %a 4'),
    4,
  ],
  [
    'a logical copy',
    spirv(
      '%Ss = OpTypeArray %S %N %Twins = OpTypeArray %Twin %N %none = OpUndef %Ss %pT = OpTypePointer Function %Twins',
      `%t = OpVariable %pT Function %in ; %a = OpCompositeInsert %Ss %in %none 3 0 4 %b = OpCopyLogical %Twins %a OpStore %t %b
      %3i = OpISub %int %in %1i %p = OpAccessChain %pLocal %t %3i %0i %in %result = OpLoad %int %p`,
    ),
    4,
  ],
];

describe.each(Object.entries(routes))('a constant that is set %s', (routeName, route) => {
  it.each(cases.filter((row) => (row[3] ?? routeName) === routeName))('decides %s', (...row) => {
    const [, source, expected, , lanes = 1] = row;
    const { nir } = translated(route(source), { target: 'nir', specialization: { 0: 5, 1: lanes } });
    const data = Int32Array.of(-1, 4);
    const other = Int32Array.from({ length: 16 }, (_, i) => i + 1);
    const buffer = (_, binding, index) => new Uint8Array((binding ? other : data).buffer, 4 * index);
    new Interpreter(nir, { buffer, memoryAt: (at) => new Uint8Array(other.buffer, Number(at)) }).dispatch([1, 1, 1]);
    expect(data[0]).toBe(expected);
  });

  it('moves the members of a block that follow an array, and the blocks that follow that', () => {
    const text = `#version 450
      layout(constant_id = 0) const int N = 2;
      layout(location = 1) out B { float a[N]; vec4 z; } b[2];
      void main() { b[1].a[0] = 1.0; b[1].z = vec4(2.0); }`;
    const sources = [route({ name: 'a.vert', text })];
    const { reflection, shaders } = compile({ sources, ...options, target: 'nir', specialization: { 0: 5 } });
    expect(reflection.stages[0].outputs.map(({ location }) => location)).toEqual([1, 6]);
    expect(shaders[0].nir.variables.map(({ blockStride }) => blockStride)).toEqual([6, 6]);
  });

  it('chooses the component of a gather, and an offset', () => {
    const text = `#version 450
      layout(constant_id = 0) const int N = 0;
      layout(binding = 0) uniform sampler2D s; layout(location = 0) out vec4 o;
      void main() { o = textureGather(s, vec2(0), N) + textureOffset(s, vec2(0), ivec2(N + 4, 1)); }`;
    const code = translated(route({ name: 'a.frag', text }), { target: 'nir', specialization: { 0: 3 } }).assembly();
    expect(code.match(/tg4.*/g)).toEqual([expect.stringContaining('component=3')]);
    expect(code).toContain('const 7, 1');
    expect(translated({ name: 'a.frag', text }, { target: 'spirv' }).assembly()).toContain('ConstOffset');
  });
});

it('keeps the default of each of two constants that share an id', () => {
  const source = glsl('layout(constant_id = 1) const uint WIDTH = 32;', 'v[0] = int(WIDTH);');
  const { nir } = translated(routes['on our SPIR-V'](source), { target: 'nir' });
  const data = Int32Array.of(0);
  new Interpreter(nir, { buffer: () => new Uint8Array(data.buffer) }).dispatch([1, 1, 1]);
  expect([nir.info.workgroupSize[0], data[0]]).toEqual([1, 32]);
});

it('says in reflection which constants a size waits for', () => {
  const source = glsl('layout(binding = 1) uniform sampler2D s[N + 1];', '');
  const { reflection } = compile({ sources: [source], target: 'spirv' });
  expect(reflection.stages[0]).toMatchObject({ workgroupSize: [1, 1, 1], sizedBy: [1] });
  expect(reflection.resources[1]).toMatchObject({ count: 3, sizedBy: [0] });
  expect(reflection.specConstants.map(({ id }) => id)).toEqual([0, 1]);
  const fixed = compile({ sources: [source], target: 'spirv', specialization: { 0: 5 } }).reflection;
  expect(fixed.resources[1].count).toBe(6);
  expect(JSON.stringify(fixed)).not.toContain('sizedBy');
});

it.each([
  [glsl('', 'int a[N], b[2]; a = b;'), {}, 'a size that is a specialization constant matches only itself'],
  [glsl(sum, 'v[0] = sum(int[](1, 2));'), {}, 'sum'],
  [glsl('shared int a[N / 4];', 'a[0] = 1;'), {}, 'after specialization an array length is 0'],
  [
    glsl('shared int a[N];', 'a[0] = 1; v[0] = a[v[1]];'),
    { passes: 'prepare, lower-io{modes=shared}', stopAt: 'nir' },
    'after specialize',
  ],
  [
    glsl(`layout(binding = 1) buffer B { int a[N]; }; ${sum}`, 'v[0] = sum(a);'),
    { passes: 'early-lowering, default' },
    'after specialize',
  ],
])('refuses what would hold only at the default size (%#)', (source, more, message) => {
  expect(() => translated(source, { target: 'nir', ...more })).toThrow(message);
});
