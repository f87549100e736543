/** `GL_EXT_spirv_intrinsics`: what reaches SPIR-V as it is, and what it means to the other targets. */
import { parseShader, printShader } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { compile } from './index.js';
import { compileOnDemand } from './on-demand.js';
import { runCompute, vulkanSource } from './test-support/run-compute.js';
import { toSpirv } from './test-support/spirv-text.js';

const extensions = ['EXT_spirv_intrinsics', 'EXT_shader_explicit_arithmetic_types'];
const program = (globals, body) => `layout(binding = 0) buffer R { float r[]; }; ${globals} void main() { ${body} }`;
const source = (globals, body = '') => vulkanSource(program(globals, body), extensions);
const written = (globals, body = '', options = {}) => toSpirv(program(globals, body), { extensions, ...options });

const nMin = 'spirv_instruction(set = "GLSL.std.450", id = 79) float nMin(float, float);';
const dot2 = `spirv_instruction(extensions = ["SPV_VALVE_mixed_float_dot_product"], capabilities = [6912], id = 6916)
  float dot2(f16vec2 a, f16vec2 b, float sum);`;

describe('what we know', () => {
  // prettier-ignore
  it.each([
    [nMin, 'r[0] = nMin(r[0], r[1]);', [NaN, 2], [2, 2]],
    [dot2, 'r[0] = dot2(f16vec2(r[0], r[1]), f16vec2(3, 4), 0.5);', [1, 2], [11.5, 2]],
    ['spirv_instruction(set = "GLSL.std.450", id = 35) float split(float, spirv_by_reference float);', 'float w; r[0] = split(r[0], w); r[1] = w;', [2.25, 0], [0.25, 2]],
    ['spirv_instruction(id = 62) void put(spirv_by_reference float, float, spirv_literal int);', 'put(r[1], 7.0, 1);', [0, 0], [0, 7]],
    ['struct Two { uint low, high; }; spirv_instruction(id = 151) Two times(uint, uint);', 'r[0] = times(uint(r[0]), 1u << 31).high;', [10], [5]],
    ['spirv_instruction(id = 84) mat2 flip(mat2);', 'r[0] = flip(mat2(1, r[0], 3, 4))[1].x;', [9], [9]],
    ['spirv_instruction(id = 131) float max(float, float);', 'r[0] = max(r[0], 2.0) + max(1, 2);', [7], [7]],
    ['void twice(spirv_by_reference float a, spirv_by_reference float b) { a = 1.0; b += 1.0; }', 'twice(r[0], r[0]);', [5], [2]],
    ['spirv_decorate(11, 29) in uint gl_Mine; spirv_execution_mode(17, 2, 1, 1);', 'r[gl_Mine] = gl_Mine + 1;', [0, 0], [1, 2]],
    ['#define Word spirv_type(id = 21, 32, 0)\n spirv_instruction(id = 109) Word wrap(float); spirv_instruction(id = 112) float unwrap(Word);', 'r[0] = unwrap(wrap(r[0]));', [3.5], [3]],
  ])('runs, and compiles for RDNA3: %s', (globals, body, given, expected) => {
    const shader = source(`\n${globals}`, body);
    expect(runCompute(shader, Float32Array.from(given))).toEqual(expected);
    expect(compile({ sources: [shader], validate: true }).shaders[0].code.length).toBeGreaterThan(0);
  });

  it('is honoured by the optimiser where it is a float mode or a decoration of memory', () => {
    const { text } = written('spirv_execution_mode(capabilities = [4466], 4461, 32);', 'r[0] = r[1] * 0.0;');
    expect(text).toMatch(/SignedZeroInfNanPreserve 32[^]*OpFMul/);
    const watched = written('layout(binding = 1) spirv_decorate(21) buffer V { float v; };', 'v; v;');
    expect(watched.operandsOf('OpLoad')).toHaveLength(2);
  });

  it('stays as it was asked for in SPIR-V, and declares only what is called', () => {
    const body = 'r[0] = dot2(f16vec2(r[0]), f16vec2(r[1]), 0.0);';
    expect(written(dot2, body).text).toContain('OpFDot2MixAcc32VALVE');
    expect(written(dot2, body).capabilities).toContain('DotProductFloat16AccFloat32VALVE');
    expect(written(`${dot2} void unused() { ${body} }`).capabilities).toEqual(['Shader']);
  });

  it('keeps the reflection, unused resources too, and is found by an on-demand compilation', async () => {
    const sources = [
      source(`${nMin} layout(set = 1, binding = 2) uniform sampler2D idle;`, 'r[0] = nMin(r[0], r[1]);'),
    ];
    const { reflection, shaders } = compile({ sources });
    expect(reflection.resources).toEqual(compile({ sources, target: 'spirv' }).reflection.resources);
    expect((await compileOnDemand({ sources })).shaders[0].code).toEqual(shaders[0].code);
  });
});

describe('what we do not know', () => {
  // prettier-ignore
  it.each([
    ['spirv_instruction(set = "Acme", id = 3) float poke(float, spirv_by_reference float);', 'float x = 1.0; poke(r[0], x); r[1] = x;', /OpExtInst %\w+ %\w+ 3 %\w+ %x[^]*OpLoad %\w+ %x/, 'instruction 3 of Acme'],
    ['spirv_instruction(capabilities = [6400], id = 6402) float product(uint, spirv_literal int, float);', 'product(3, 1, r[0]);', /OpGroupFMulKHR \S+ \S+ InclusiveScan/, 'OpGroupFMulKHR'],
    ['spirv_execution_mode(capabilities = [5696], 35, 16);', '', /OpExecutionMode \S+ SubgroupSize 16/, 'the execution mode SubgroupSize'],
    ['layout(constant_id = 1) const uint n = 2; spirv_execution_mode_id(37, n);', '', /OpExecutionModeId \S+ SubgroupsPerWorkgroupId %n/, 'the execution mode SubgroupsPerWorkgroupId'],
    ['spirv_decorate(5829, 2) float x;', '', /OpDecorate %x MaxPrivateCopies\w+ 2/, 'the decoration MaxPrivateCopies'],
    ['', 'spirv_decorate_string(5826, "a") float x = r[0]; r[1] = x;', /OpDecorateString %x Memory\w+ "a"/, 'the decoration Memory'],
    ['layout(binding = 1) buffer B { spirv_decorate(5829, 2) float x; };', 'x = 1.0;', /OpMemberDecorate %B 0 MaxPrivateCopies\w+ 2/, 'the decoration MaxPrivateCopies'],
    ['spirv_decorate(capabilities = [4165], 11, 4160) in uint gl_Core;', 'r[0] = gl_Core;', /OpDecorate %gl_Core BuiltIn CoreIDARM/, 'the built-in CoreIDARM'],
    ['layout(location = 2) spirv_storage_class(5068) vec4 node;', 'node = vec4(1);', /%node = OpVariable \S+ NodePayloadAMDX[^]*OpStore %node/, 'the storage class NodePayloadAMDX'],
    ['layout(binding = 3) uniform spirv_type(id = 4163, int, spirv_id 2u) tensor;', '', /%tensor Binding 3[^]*OpTypeTensorARM[^]*UniformConstant/, 'spirv_type<TypeTensorARM int %uint, 2>'],
  ])('passes through, is read back, and is refused by name: %s %s', (globals, body, pattern, name) => {
    const { text, code } = written(globals, body);
    expect(text).toMatch(pattern);
    expect(toSpirv(code, { name: 'a.spv' }).text).toMatch(pattern);
    const nir = written(globals, body, { options: { stopAt: 'nir' } }).text;
    expect(printShader(parseShader(nir))).toBe(nir);
    for (const target of ['rdna3', 'nir']) {
      expect(() => compile({ sources: [source(globals, body)], target })).toThrow(`the ${target} target does not support ${name}`);
    }
  });

  it('may have an opcode and a capability that the grammar lacks', () => {
    const [globals, body] = [
      'spirv_instruction(capabilities = [60001], id = 60000) float f(spirv_literal int);',
      'r[0] = f(77);',
    ];
    expect(written(globals, body).text).toMatch(/OpCapability !60001[^]*= Op60000 %\w+ !77/);
    expect(() => compile({ sources: [source(globals, body)] })).toThrow("SPIR-V's opcode 60000");
  });

  it('is not done by a fragment that was discarded and runs on for a derivative', () => {
    const text = `spirv_instruction(set = "Acme", id = 1) void poke(); layout(location = 0) out float o;
      void main() { if (gl_FragCoord.x < 1.0) discard; poke(); o = dFdx(gl_FragCoord.y); }`;
    expect(toSpirv(text, { name: 'a.frag', extensions }).text).toMatch(
      /OpBranchConditional[^]*OpExtInst[^]*OpLabel[^]*OpDPdx[^]*OpKill/,
    );
  });
});

// prettier-ignore
it.each([
  ['spirv_instruction(set = "A") void f();', '', "needs an 'id'"],
  ['spirv_instruction(id = 1, id = 2) void f();', '', "duplicate 'id'"],
  ['spirv_instruction(id = 1) void f() {}', '', "expected ';'"],
  ['spirv_instruction(id = 1) float x;', '', "'spirv_instruction' is not allowed"],
  ['spirv_instruction(id = 1) void f(spirv_literal int);', 'f(int(r[0]));', 'must be a plain scalar constant'],
  ['layout(constant_id = 0) const int k = 1; spirv_execution_mode(35, k);', '', 'must be a plain scalar constant'],
  ['spirv_instruction(id = 1) void f(spirv_by_reference float);', 'f(r[0] + 1.0);', 'must be a variable or a part of one'],
  ['void f(spirv_literal int a) {}', '', "only for the parameters of a 'spirv_instruction'"],
  ['struct S { spirv_decorate_id(46, 4) int a; };', '', 'not allowed on a member'],
  ['', 'spirv_storage_class(6) int a;', 'not allowed on a local variable'],
  ['', 'spirv_execution_mode(9);', 'not allowed inside a function'],
  ['', 'r[0] = spirv_decorate(0)(r[1]);', 'on an expression is not supported'],
])('refuses %s %s', (globals, body, message) => {
  expect(() => written(globals, body)).toThrow(message);
});

it('refuses passes on GLSL IR, whose results cannot be written as SPIR-V', () => {
  const sources = [source(nMin, 'r[0] = nMin(r[0], r[1]);')];
  expect(() => compile({ sources, api: 'vulkan', target: 'rdna3', passes: 'early-lowering, default' })).toThrow(
    'passes on GLSL IR',
  );
});
