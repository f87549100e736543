import { expect, it } from 'vitest';
import { compile } from './index.js';
import { runCompute, vulkanSource } from './test-support/run-compute.js';
import { toSpirv } from './test-support/spirv-text.js';

const extensions = ['EXT_debug_printf', 'ARB_gpu_shader_int64'];

function printed(source) {
  const lines = [];
  runCompute(source, new Uint32Array(1), { debugPrintf: ({ text }) => lines.push(text) });
  return lines;
}

it.each([
  ['"%d %u %x%%", -1, -1, 255u', '-1 4294967295 ff%'],
  ['"%v3d|%5.1v2f|%-3d|%03d", ivec3(1, 2, 3), vec2(0.5, -2), 4, -5', '1, 2, 3|  0.5,  -2.0|4  |-05'],
  ['"%f %e %g %G", 1.5, 1234.5, 0.25, 1e-10', '1.500000 1.234500e+03 0.25 1E-10'],
  ['"%lu %ul %lX %d", 1ul << 40, 2ul, 171ul, true', '1099511627776 2 AB 1'],
  [String.raw`"\x41\102\t\"\\ %d"`, 'AB\t"\\ %d'],
])('prints %s, from GLSL and from the SPIR-V that we write', (call, expected) => {
  const text = `void main() { debugPrintfEXT(${call}); }`;
  expect(printed(vulkanSource(text, extensions))).toEqual([expected]);
  expect(printed({ name: 'a.spv', bytes: toSpirv(text, { extensions }).code })).toEqual([expected]);
});

const loop = `layout(local_size_x = 2) in; layout(binding = 0) buffer B { uint n; };
  void main() { for (uint i = 0; i <= gl_LocalInvocationIndex; i++) debugPrintfEXT("%u", atomicAdd(n, 1)); }`;

it('prints for the active invocations, in order', () => {
  expect(printed(vulkanSource(loop, extensions))).toEqual(['0', '1', '2']);
});

it('is a warning on a target that cannot print, which still evaluates the arguments', () => {
  const { warnings, shaders } = compile({ sources: [vulkanSource(loop, extensions)] });
  expect(warnings).toMatchObject([{ cause: 'unsupported', location: { line: 5 } }]);
  expect(shaders[0].assembly()).toContain('atomic_add');
});
