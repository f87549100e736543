/** SPIR-V's float controls, from a module to results, both folded and computed. */
import { compile } from '@tepui/compiler';
import { describe, expect, it } from 'vitest';
import { createImage } from '../resources.js';
import { compileAndRun, triangleCall, wholeScreen } from './test-support/calls.js';
import { dispatchOn, spirvRoutes } from './test-support/every-route.js';

/**
 * Each lane computes `%r`, of `to` bits, from floats `%a`, `%b` and `%c` of `from` bits, or from `%n`, which is `%a` as an
 * integer. They are read from the lane's 64-bit words, unless `constants` gives their bits.
 */
function moduleOf({ modes, from, to = from, body, notes = '', lanes = 1 }, constants) {
  const narrowed = (name) => (from === 64 ? 'OpCopyObject' : 'OpUConvert') + ` %u${from} %${name}Word`;
  const operand = (name, i) => `
    %${name}At = OpAccessChain %pWord %data %0 %lane %${i}
    %${name}Word = ${constants ? `OpCopyObject %u64 %given${i}` : `OpLoad %u64 %${name}At`}
    %${name}Bits = ${narrowed(name)} %${name} = OpBitcast %f${from} %${name}Bits`;
  return `; Version: 1.4
    OpCapability Shader %glsl = OpExtInstImport "GLSL.std.450" OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %data %index OpExecutionMode %main LocalSize ${lanes} 1 1
    ${modes.map((mode) => `OpExecutionMode %main ${mode}`).join(' ')} ${notes}
    OpDecorate %index BuiltIn LocalInvocationIndex OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
    OpDecorate %row ArrayStride 8 OpDecorate %rows ArrayStride 32 OpDecorate %Data Block OpMemberDecorate %Data 0 Offset 0
    ${[16, 32, 64].map((size) => `%u${size} = OpTypeInt ${size} 0 %f${size} = OpTypeFloat ${size} %one${size} = OpConstant %f${size} 1`).join(' ')}
    ${[0, 1, 2, 3, 4].map((i) => `%${i} = OpConstant %u32 ${i} %given${i} = OpConstant %u64 ${constants?.[i] ?? 0}`).join(' ')}
    %void = OpTypeVoid %Main = OpTypeFunction %void %row = OpTypeArray %u64 %4 %rows = OpTypeRuntimeArray %row
    %Data = OpTypeStruct %rows %pData = OpTypePointer StorageBuffer %Data %pWord = OpTypePointer StorageBuffer %u64
    %pIndex = OpTypePointer Input %u32 %index = OpVariable %pIndex Input %data = OpVariable %pData StorageBuffer
    %main = OpFunction %void None %Main %entry = OpLabel %lane = OpLoad %u32 %index
    ${['a', 'b', 'c'].map(operand).join('')} %n = OpCopyObject %u${from} %aBits
    %r = ${body.replace(/^\S+/, `$& %f${to}`)}
    %bits = OpBitcast %u${to} %r %wide = ${to === 64 ? 'OpCopyObject' : 'OpUConvert'} %u64 %bits
    %out = OpAccessChain %pWord %data %0 %lane %3 OpStore %out %wide OpReturn OpFunctionEnd`.replaceAll(
    /%(\d)\b/g,
    '%k$1',
  );
}

function run(route, text, rows) {
  const words = BigUint64Array.from(rows.flatMap((row) => [0, 1, 2, 3].map((i) => BigInt(row[i] ?? 0))));
  dispatchOn(route, text, [words]);
  return rows.map((_, i) => words[4 * i + 3].toString(16));
}

const rtz = (size) => [`RoundingModeRTZ ${size}`];
const ftz = (size) => [`DenormFlushToZero ${size}`];
const keep = (size) => [`DenormPreserve ${size}`];
const rounded = (mode) => `OpDecorate %r FPRoundingMode ${mode}`;
const fma = 'OpExtInst %glsl Fma %a %b %c';

// prettier-ignore
const cases = [
  [rtz(32), 32, 32, 'OpFSub %a %b', [0x3f800000, 0x0d800000], '3f7fffff'],
  [rtz(32), 32, 32, 'OpFMul %a %a', [0x7f000000], '7f7fffff'],
  [rtz(32), 32, 32, 'OpConvertUToF %n', [0xffffffff], '4f7fffff'],
  [rtz(32), 64, 32, 'OpConvertUToF %n', [2n ** 64n - 1n], '5f7fffff'],
  [rtz(32), 64, 32, 'OpFConvert %a', [0x3fefffffffffffffn], '3f7fffff'],
  [rtz(16), 16, 16, 'OpFAdd %a %b', [0x3c01, 0x1000], '3c01'],
  [rtz(16), 64, 16, 'OpFConvert %a', [0x7fe0000000000000n], '7bff'],
  [rtz(16), 32, 32, 'OpFSub %a %b', [0x3f800000, 0x0d800000], '3f800000'],
  [rtz(16), 32, 32, 'OpQuantizeToF16 %a', [0xc8000000], 'ff800000'],
  [rtz(64), 64, 64, 'OpFSub %a %b', [0x3ff0000000000000n, 1], '3fefffffffffffff'],
  [rtz(16), 32, 16, 'OpFConvert %a', [0x3f803000], '3c02', rounded('RTE')],
  [rtz(16), 32, 16, 'OpFConvert %a', [0x3f801000], '3c00', rounded('RTE')],
  [rtz(16), 32, 16, 'OpFConvert %a', [0x477ff000], '7c00', rounded('RTE')],
  [[], 32, 16, 'OpFConvert %a', [0x3f803000], '3c01', rounded('RTZ')],
  [[], 32, 16, 'OpFConvert %a', [0x3f800001], '3c01', rounded('RTP')],
  [[], 32, 16, 'OpFConvert %a', [0x3f801fff], '3c00', rounded('RTN')],
  [ftz(32), 32, 32, 'OpFMul %a %one32', [0x80000001], '80000000'],
  [ftz(32), 32, 32, 'OpFNegate %a', [1], '80000000'],
  [ftz(32), 32, 32, 'OpExtInst %glsl FMax %a %a', [5], '0'],
  [ftz(32), 32, 32, 'OpFSub %a %b', [0x00800001, 0x00800000], '0'],
  [ftz(16), 16, 16, 'OpExtInst %glsl FAbs %a', [0x8001], '0'],
  [ftz(16), 32, 16, 'OpFConvert %a', [0x38000000], '0'],
  [ftz(64), 64, 64, 'OpFNegate %a', [1], '8000000000000000'],
  [[...ftz(32), ...keep(16)], 16, 32, 'OpFConvert %a', [1], '33800000'],
  [[...ftz(32), ...keep(16)], 32, 32, 'OpFAdd %a %a', [1], '0'],
  [keep(32), 32, 32, 'OpFAdd %a %a', [1], '2'],
  [keep(32), 32, 32, 'OpExtInst %glsl Log2 %a', [1], 'c3150000'],
  [keep(32), 32, 32, 'OpExtInst %glsl Sqrt %a', [2], '1a800000'],
  [['SignedZeroInfNanPreserve 32'], 32, 32, 'OpFMul %a %b', [0xbf800000, 0], '80000000'],
];

describe.each(spirvRoutes)('on $name', (route) => {
  it.each(cases)('%j from %i bits to %i: %s', (modes, from, to, body, operands, expected, notes = '') => {
    const test = { modes, from, to, body, notes };
    expect(run(route, moduleOf(test), [operands])).toEqual([expected]);
    expect(run(route, moduleOf(test, operands), [[]])).toEqual([expected]);
  });
});

it.each([16, 32, 64])('the interpreter and the emulator truncate and flush %i bits alike', (size) => {
  let state = 1n;
  const random = () =>
    BigInt.asUintN(size, (state = BigInt.asUintN(96, state * 6364136223846793005n + 1442695040888963407n)) >> 32n);
  // A clear top bit of the exponent rules out NaN, and a near neighbour makes a sum cancel.
  const finite = () => random() & ~(1n << BigInt(size - 2));
  const rows = Array.from({ length: 64 }, finite).map((a, i) => [a, i % 2 ? finite() : a ^ (random() >> 6n), finite()]);
  for (const body of ['OpFAdd %a %b', 'OpFSub %a %b', 'OpFMul %a %b', fma, 'OpConvertSToF %n']) {
    for (const denormals of [ftz, keep]) {
      const text = moduleOf({ modes: [...rtz(size), ...denormals(size)], from: size, body, lanes: 64 });
      expect(run(spirvRoutes[1], text, rows), body).toEqual(run(spirvRoutes[0], text, rows));
    }
  }
});

it.each(spirvRoutes)('GLSL sets a mode by GL_EXT_spirv_intrinsics, on $name', (route) => {
  const words = Uint32Array.of(0x3f800000, 0x0d800000);
  const text = `#extension GL_EXT_spirv_intrinsics : require
    spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4468], 4463, 32);
    layout(binding = 0) buffer B { float a, b; }; void main() { a -= b; }`;
  dispatchOn(route, text, [words]);
  expect(words[0]).toBe(0x3f7fffff);
});

it.each(spirvRoutes.slice(0, 2))('a vertex and a geometry shader each keep their own mode, on $name', ({ device }) => {
  const texts = {
    vert: `#extension GL_EXT_spirv_intrinsics : require
      spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4468], 4463, 32);
      layout(location = 0) in vec4 p; layout(location = 0) out float v; void main() { gl_Position = p; v = p.w - 1e-30; }`,
    geom: `layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
      layout(location = 0) in float v[]; layout(location = 0) flat out vec2 both;
      void main() {
        for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; both = vec2(v[i], gl_Position.w - 1e-30); EmitVertex(); }
      }`,
    frag: 'layout(location = 0) flat in vec2 both; layout(location = 0) out vec2 colour; void main() { colour = both; }',
  };
  const sources = Object.entries(texts).map(([stage, text]) => ({ name: `a.${stage}`, text: `#version 450\n${text}` }));
  const target = createImage({ format: 'rg32float' });
  compileAndRun(device(), sources, triangleCall([target], { attributes: [wholeScreen] }));
  expect([...new Float32Array(target.levels[0].buffer)]).toEqual([1 - 2 ** -24, 1]);
});

describe('a module', () => {
  const build = (test, target) =>
    compile({ sources: [{ name: 'a.spvasm', text: moduleOf({ from: 32, body: 'OpFAdd %a %b', ...test }) }], target })
      .shaders[0];

  it('keeps its modes, for their own sizes', () => {
    const modes = [...keep(16), ...ftz(32), 'SignedZeroInfNanPreserve 64', ...rtz(32)];
    expect(
      build({ modes }, 'spirv')
        .assembly()
        .match(/(?<=Mode \S+ )\w+ \d+$/gm),
    ).toEqual(modes);
  });

  it('keeps its fast-math flags, as a strict default and the exceptions to it', () => {
    const notes =
      'OpCapability FloatControls2 OpExecutionModeId %main FPFastMathDefault %f32 %0 OpDecorate %s FPFastMathMode NSZ|AllowContract|AllowReassoc|AllowTransform';
    const text = build(
      {
        modes: [],
        notes,
        body: 'OpFAdd %a %b %s = OpFMul %f32 %r %r %t = OpBitcast %u32 %s %u = OpUConvert %u64 %t OpStore %aAt %u',
      },
      'spirv',
    ).assembly();
    expect(text).toContain('FPFastMathDefault');
    expect(text.match(/FPFastMathMode .*/g)).toEqual([
      'FPFastMathMode NSZ|AllowRecip|AllowContract|AllowReassoc|AllowTransform',
    ]);
    expect(text).not.toMatch(/NoContraction|SignedZeroInfNanPreserve/);
  });

  it.each([
    [[...keep(32), ...ftz(32)], 'nir', 'DenormPreserve and DenormFlushToZero exclude each other'],
    [[...keep(16), ...ftz(64)], 'rdna3', 'flushing denormals for only one of 16- and 64-bit floats'],
    [rtz(8), 'nir', 'there are no 8-bit floats'],
  ])('with %j is refused for %s', (modes, target, message) => {
    expect(() => build({ modes }, target)).toThrow(message);
  });
});
