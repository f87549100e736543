/** What RDNA3 code for compute kernels is made of. Each shader must give the interpreter's result, and use the instruction. */
import { compile } from '@tepui/compiler';
import { describe, expect, it } from 'vitest';
import { createRdna3Device } from './device.js';
import { compileAndRun, draw } from './test-support/calls.js';
import { runBothWays, untouched } from './test-support/differential.js';

const views = ['uint8_t', 'uint16_t', 'f16vec4', 'u16vec4', 'uint'];

/** `r…` are views of the results, and `g…` of what is given. */
const kernel = (body, globals = '') => ({
  name: 'kernel.comp',
  text: `#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #extension GL_KHR_shader_subgroup_arithmetic : require
    layout(local_size_x = 40) in;
    ${views.map((type) => `layout(binding = 0) buffer R${type} { ${type} r_${type}[]; };`).join('\n')}
    ${views.map((type) => `layout(binding = 1) readonly buffer G${type} { ${type} g_${type}[]; };`).join('\n')}
    layout(push_constant) uniform P { uint u, w, x; };
    ${globals}
    void main() {
      uint i = gl_LocalInvocationIndex, n = g_uint[i];
      f16vec4 h = f16vec4((g_u16vec4[i & 31] & 15us)), k = f16vec4(uvec4(n) >> uvec4(0, 4, 8, 12) & 7u);
      ${body}
    }`,
});

const list = (count, entry) => Array.from({ length: count }, (_, n) => entry(n)).join(', ');
const table = `const uint words[40] = uint[](${list(40, (n) => n * 77777)});
  const uint8_t bytes[40] = uint8_t[](${list(40, (n) => `uint8_t(${n * 5})`)});`;

// prettier-ignore
const cases = [
  ['a table', 'r_uint[i] = words[n % 40] + bytes[i];', /global_load_u8/, table],
  ['a table at a uniform index', 'r_uint[i] = words[u % 40] + bytes[w % 40];', /s_getpc_b64(?![^]*global_load)/, table],
  ['bytes', `${list(8, (n) => `r_uint8_t[8 * i + ${n}] = g_uint8_t[4 * i + ${7 - n}]`)};`, /buffer_store_b64/],
  ['uniform bytes and halves', 'r_uint[i] = g_uint8_t[u & 63] + g_uint8_t[5] + g_uint16_t[w & 63];', /^(?![^]*buffer_load_u)/],
  ['bytes as floats', 'r_uint[i] = uint(float((n >> 16) & 255) * 3.0);', /v_cvt_f32_ubyte2/],
  ['fields of fields', 'r_uint[i] = ((n >> 8) & 255) >> 4 | uint(int(n << 9) >> 27) << 8;', /v_bfe_u32 \w+, \w+, 12, 4/],
  ['a rotation', 'r_uint[i] = (n << 7 | n >> 25) + (n << 7 | i >> 24);', /v_alignbit_b32 \w+, \w+, \w+, 25/],
  ['a 64-bit shift', 'r_uint[i] = uint(pack64(uvec2(n, n * n)) >> i) + uint(pack64(uvec2(u, n)) >> (n & 31));', /v_alignbit_b32/],
  ['half vectors', 'r_f16vec4[i] = max(h * k.yxwz - h, 2.0hf) * 0.5hf + f16vec4(1, 2, 3, 0);', /v_pk_fma_f16/],
  ['short vectors', 'r_u16vec4[i] = g_u16vec4[i & 31] * g_u16vec4[n & 31] + 3us;', /v_pk_mul_lo_u16/],
  ['halves in float arithmetic', 'r_f16vec4[i] = f16vec4(vec4(h) * float(n & 3) - vec4(k));', /v_fma_mixhi_f16/],
  ['a counter', 'if ((n & 1) == 0) atomicAdd(r_uint[0], 3);', /s_bcnt1_i32_b32/],
  ['a scan of one value', 'r_uint[i] = subgroupInclusiveAdd(u) ^ subgroupExclusiveAdd(1u) ^ subgroupMax(w);', /^(?![^]*row_shr)/],
  ['a chain of uniform tests', 'if (u < w || (x & 4) == 0 || w >= x && u != 0) r_uint[i] = ~n; else r_uint[i] = 1;', /s_bitcmp/],
  ['a shared tile', 't[i] = n; t[i + 64] = ~n; barrier(); r_uint[i] = t[i ^ 1] * 3 + t[(i ^ 1) + 64];', /ds_load_2addr/, 'shared uint t[104];'],
  [
    'shared loads on two sides of a barrier',
    't[i] = n; barrier(); uint a = t[i ^ 1]; t[i + 64] = a; barrier(); r_uint[i] = a * 3 + t[(i ^ 1) + 64];',
    /^(?![^]*ds_load_2addr)/, 'shared uint t[104];',
  ],
  [
    'the last words of an array in scratch memory',
    `uint t[80]; for (uint j = 0; j < 80; j++) t[(j + n) % 80] = j;
    uint at = 76 + 2 * (n & 1); r_uint[i] = t[at] * 1000u + t[at + 1];`,
    /scratch_load_b64/,
  ],
];

describe.each([32, 64])('in wave%i', (waveSize) => {
  it.each(cases.map(([name, ...rest]) => [name, rest]))('%s', (_, [body, pattern, globals]) => {
    const { expected, actual, shader } = runBothWays(kernel(body, globals), { waveSize });
    expect(actual).toBe(expected);
    expect(actual).not.toBe(untouched());
    expect(shader.assembly()).toMatch(pattern);
  });
});

it.each([
  [{}, 5, 9],
  [{ robustBufferAccess: true }, 5, 9],
  [{ robustBufferAccess: true }, 6, 0],
])('with %j, byte %i of a buffer of six reads as %i', (options, index, expected) => {
  const [result, given] = [new Uint8Array(4), Uint8Array.of(0, 0, 0, 0, 0, 9, 7, 7).subarray(0, 6)];
  const descriptors = [result, given].map((buffer, binding) => ({ set: 0, binding, index: 0, buffer }));
  const source = kernel(`r_uint[0] = g_uint8_t[${index}];`);
  compileAndRun(createRdna3Device(options), [source], { descriptors, workgroups: [1, 1, 1] });
  expect(result[0]).toBe(expected);
});

it('reads a large table with one load each time, and needs no scratch memory', () => {
  const large = `const uint large[1024] = uint[](${list(1024, (n) => `${n * 4099}u`)});`;
  const reads = list(50, (n) => `sum = sum * 3 + large[(n + ${n * 19}) & 1023]`);
  const { expected, actual, shader } = runBothWays(kernel(`uint sum = 0; ${reads}; r_uint[i] = sum;`, large));
  expect(actual).toBe(expected);
  expect([shader.assembly().match(/global_load/g).length, shader.launch.scratchBytesPerLane]).toEqual([50, 0]);
});

it('clears 32 kB of shared memory in a short loop', () => {
  const source = kernel(
    'r_uint[i] = zeros[n & 8191];',
    '#extension GL_EXT_null_initializer : require\nshared uint zeros[8192] = {};',
  );
  const { expected, actual, shader } = runBothWays(source);
  expect(actual).toBe(expected);
  expect(shader.statistics.workInstructions).toBeLessThan(40);
});

it('fuses what a precise value does not need, in the function that computes it from a parameter', () => {
  const helper = `float f(float x, float y) { precise float p = x * x + x; r_uint[99] = uint(p); return y * y + x; }`;
  const body = 'float a = float(n & 7), b = f(a * 3.0 + 1.0, a); r_uint[i] = uint(b);';
  const code = compile({ sources: [kernel(body, helper)], api: 'vulkan' }).shaders[0].assembly();
  expect([code.match(/fma/g).length, code.match(/mul_f32/g).length]).toEqual([1, 2]);
});

it('does mediump arithmetic in halves only on request', () => {
  const fragment = 'void main() { mediump float x = carried.x, y = 2049.0 * x; colour = vec4(y); }';
  expect([false, true].map((mediump) => draw(fragment, { options: { mediump } })[0])).toEqual([512.25, 512]);
});
