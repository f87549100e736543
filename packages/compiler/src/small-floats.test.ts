/** bfloat16 and the 8-bit floats, from GLSL and from the SPIR-V that we write. */
import { Interpreter } from '@tepui/nir/interpreter';
import { assemble, disassemble } from '@tepui/spirv';
import { expect, it } from 'vitest';
import { compile } from './index.js';
import { toSpirv } from './test-support/spirv-text.js';

const extensions = ['EXT_bfloat16', 'EXT_float_e5m2', 'EXT_float_e4m3'];
const build = (body, globals = '', more = []) =>
  toSpirv(`layout(binding = 0) buffer R { float r[]; }; ${globals} void main() { ${body} }`, {
    extensions: [...extensions, ...more],
  });

function run({ code }, given, options) {
  const [{ nir }] = compile({ sources: [{ name: 'a.spv', bytes: code }], target: 'nir', ...options }).shaders;
  const floats = Float32Array.from(given);
  new Interpreter(nir, { buffer: () => new Uint8Array(floats.buffer) }).dispatch([1, 1, 1]);
  return [...floats];
}

// prettier-ignore
it.each([
  ['r[0] = bfloat16_t(r[0]); r[1] = floate5m2_t(r[1]); r[2] = floate4m3_t(r[2]);', [1.01, 1.4, 1.4], [1.0078125, 1.5, 1.375]],
  ['r[0] = floate5m2_t(r[0]); r[1] = floate4m3_t(r[0]); r[2] = float(floate4m3_t(19));', [1e6, 0, 0], [Infinity, NaN, 20]],
  ['fe4m3vec2 x; saturatedConvertEXT(x, vec2(r[0], r[1])); r[0] = x.x; r[1] = x.y;', [1e6, -Infinity], [448, -448]],
  ['r[0] = dot(bf16vec2(r[0], 2), bf16vec2(r[1]));', [3, 5], [25, 5]],
  ['bfloat16_t x = floate4m3_t(r[0]); for (int i = 0; i < int(r[1]); i++) x = bfloat16_t(x * 2.0); r[0] = float(int(x));', [1.5, 3], [12, 3]],
])('computes %s', (body, given, expected) => {
  const module = build(body);
  expect(run(module, given)).toEqual(expected);
  expect(module.capabilities.filter((name) => !/Shader|Float8EXT|BFloat16TypeKHR/.test(name))).toEqual([]);
});

it('reinterprets bits', () => {
  const body = 'r[0] = uintBitsToBFloat16EXT(uint16_t(r[0])); r[1] = floate4m3BitsToUintEXT(floate4m3_t(r[1]));';
  expect(run(build(body, '', ['EXT_shader_explicit_arithmetic_types']), [0x4040, -1])).toEqual([3, 0xb8]);
});

it('specializes one', () => {
  const module = build('r[0] = k;', 'layout(constant_id = 1) const bfloat16_t k = bfloat16_t(1.5);');
  expect([run(module, [0]), run(module, [0], { specialization: { 1: -2.25 } })]).toEqual([[1.5], [-2.25]]);
});

it('spells their constants as numbers', () => {
  const text = disassemble(
    assemble(
      '%1 = OpTypeFloat 8 Float8E4M3EXT %2 = OpConstant %1 448 %3 = OpTypeFloat 16 BFloat16KHR %4 = OpConstant %3 0x1.8p+100',
    ),
  );
  expect([...text.matchAll(/OpConstant \S+ (.*)/g)].map(([, number]) => number)).toEqual(['0x1.cp+8', '1.9e+30']);
});

it.each(['rdna3', 'vc4'])('converts on %s', (target) => {
  const text = `#version 450\n#extension GL_EXT_bfloat16 : require\n#extension GL_EXT_float_e4m3 : require
    layout(location = 0) in vec2 v; layout(location = 0) out vec4 o; void main() { o = vec4(bf16vec2(v), fe4m3vec2(v)); }`;
  expect(
    compile({ sources: [{ name: 'a.frag', text }], api: 'vulkan', target, validate: true }).shaders[0].code.length,
  ).toBeGreaterThan(0);
});

it.each([
  ['bfloat16_t x; x = x + x;', 'invalid operands'],
  ['floate4m3_t x; x = -x;', 'invalid operand'],
  ['bfloat16_t x; bool same = x == x;', 'invalid operands'],
  ['bfloat16_t x = 1.0;', "cannot convert 'float' to 'bfloat16_t'"],
  ['floate5m2_t x = floate5m2_t(true);', "cannot construct 'floate5m2_t' from 'bool'"],
])('refuses %s', (body, message) => expect(() => build(body)).toThrow(message));
