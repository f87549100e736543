/** What RDNA3 code for compute kernels is made of. Each shader must give the interpreter's result, and use the instruction. */
import { compile } from '@tepui/compiler';
import { describe, expect, it } from 'vitest';
import { createRdna3Device } from './device.js';
import { compileAndRun, draw } from './test-support/calls.js';
import { runBothWays, untouched } from './test-support/differential.js';

const views = ['uint8_t', 'uint16_t', 'f16vec4', 'u16vec4', 'uint'];

/** `r…` are views of the results, and `g…` of what is given. */
const kernel = (body, globals = '', size = 40) => ({
  name: 'kernel.comp',
  text: `#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #extension GL_KHR_shader_subgroup_arithmetic : require
    layout(local_size_x = ${size}) in;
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
const only = (count, name) =>
  new RegExp(`^(?=(?:[^]*?${name}){${count}})(?!(?:(?:(?!${name})[^])*${name}){${count + 1}})`);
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
  ['one component of a vector', 'u16vec4 v = g_u16vec4[n & 31]; r_uint[i] = v[(n >> 9) & 3];', /^(?![^]*cndmask)[^]*buffer_load_u16/],
  ['a component at an index that may be too large', 'u16vec4 v = g_u16vec4[n & 31]; r_uint[i] = v[(n >> 9) % 5];', /cndmask/],
  [
    'a component of a vector that has since been overwritten',
    'u16vec4 v = r_u16vec4[i]; r_uint16_t[4 * i + (n & 3)] = 7us; r_uint[100 + i] = v[n & 3];', /cndmask/,
  ],
  [
    'a component of a vector from before a barrier',
    't[i] = uvec4(n, ~n, i, 3); barrier(); uvec4 v = t[i ^ 1]; barrier(); r_uint[i] = v[n & 3]; t[i] = uvec4(0);',
    /ds_load_b128/, 'shared uvec4 t[40];',
  ],
  ['rows of one stride', `${list(6, (n) => `r_uint[8 * i + ${n}] = (n + ${3 * n + 1}) * u`)};`, only(1, 'v_mul_lo_u32')],
  [
    'rows of one stride that a loop does not change',
    `uint sum = 0; for (uint j = 0; j < (w & 7); j++) ${list(4, (n) => `sum ^= g_uint[(n + ${n + 1}) * u + j & 255]`)}; r_uint[i] = ~sum;`,
    only(4, 'v_mul_lo_u32'),
  ],
  ['addresses from one base', `${list(6, (k) => `r_uint[8 * i + ${k}] = (w + u * ${2 * k + 7} + n) << 2`)};`, only(6, 'v_add_lshl_u32')],
  [
    'the rows and columns of a tile',
    `${list(6, (n) => `r_uint[8 * i + ${n}] = (gl_LocalInvocationID.x + ${64 * n}) / 32 ^ (gl_LocalInvocationID.x + ${64 * n}) % 32 * u`)};`,
    only(1, 'v_mul_lo_u32'),
  ],
  ['half of a double', 'float f = float(n & 255); r_uint[i] = floatBitsToUint((f + f) * 0.5);', /^(?![^]*(add|mul)_f32)/],
  [
    'guarded stores from one uniform address',
    'uint at = u & 15; r_uint[at] = w; if (x > 5) r_uint[at + 1] = x; if (w > 5) r_uint[at + 3] = u;',
    /buffer_store_b32 \w+, off, \S+, s\d+ offset:12/,
  ],
  [
    'a guarded store from a uniform address that is negative',
    'uint at = (u | 0xfffffffe) & ~(w >> 31 & x >> 31); if (x > 5) r_uint[at + 2] = x; if (w > 5) r_uint[at + 5] = u;',
    /^(?![^]*s\d+ offset:)/,
  ],
  [
    'the same selects on both sides of a branch',
    'if (n % 3 == 0) r_uint[i] = (n >> 30) == 1 ? u : w; else atomicAdd(r_uint[i], (n >> 30) == 1 ? u : w);',
    only(1, 'v_cndmask_b32'),
  ],
  [
    'a loop around a loop that stays',
    'uint sum = 0; for (uint j = 0; j < 6; j++) for (uint l = 0; l < (n & 7); l++) sum = sum * u + words[j]; r_uint[i] = sum;',
    only(1, 'v_mul_lo_u32'), table,
  ],
  [
    'a triangle of loops',
    'uint sum = n; for (uint j = 0; j < 4; j++) for (uint l = 0; l < j; l++) sum = sum * u ^ l; r_uint[i] = sum;',
    /^(?![^]*s_cbranch)/,
  ],
  [
    'shared loads on two sides of a store to a buffer',
    't[i] = n; t[i + 64] = ~n; barrier(); r_uint[i] = t[i ^ 1]; r_uint[100 + i] = t[(i ^ 1) + 64];',
    /ds_load_2addr/, 'shared uint t[104];',
  ],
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

describe('a workgroup of one invocation', () => {
  it.each([
    ['a small array', 'for (uint j = 0; j < 4; j++) t[0][(j + n) & 3] = n + j; barrier(); r_uint[1] = t[0][u & 3];', 0],
    ['the row that it writes', 't[i][0] = n; t[i][1] = ~n; barrier(); r_uint[1] = t[i][u & 1];', 0],
    ['no large array', 't[n & 31][u & 7] = n; t[w & 31][x & 7] = u; r_uint[1] = t[n & 31][u & 7];', 1024],
    ['nothing with an atomic', 't[0][0] = n; atomicAdd(t[0][0], u); r_uint[1] = ~t[0][0];', 1024],
  ])('keeps %s in registers', (_, body, ldsBytes) => {
    const { expected, actual, shader } = runBothWays(kernel(body, 'shared uint t[32][8];', 1));
    expect(actual).toBe(expected);
    expect(actual).not.toBe(untouched());
    expect(shader.launch).toMatchObject({ ldsBytes, scratchBytesPerLane: 0 });
  });
});

it('pairs the long sums of a substitution, and moves few registers for their loads', () => {
  const rows = 56;
  const row = (r) => {
    const terms = Array.from({ length: r }, (_, c) => ` - t[${64 * r + c}] * x${c}`).join('');
    return `float x${r} = sign(float((n >> ${r % 29}) & 7)${terms}); sum = sum * 3 + uint(int(x${r}));`;
  };
  const fill = `for (uint j = i; j < ${64 * rows}; j += 40) t[j] = float(g_uint[j % 251] >> 30); barrier();`;
  const body = `${fill} uint sum = 0; ${Array.from({ length: rows }, (_, r) => row(r)).join('\n')} r_uint[i] = sum;`;
  const { expected, actual, shader } = runBothWays(kernel(body, `shared float t[${64 * rows}];`));
  const count = (pattern) => shader.assembly().match(pattern).length;
  const products = (rows * (rows - 1)) / 2;
  expect(actual).toBe(expected);
  expect(count(/v_dual_fmac/g)).toBeGreaterThan(0.6 * products);
  expect(count(/mov_b32 v/g)).toBeLessThan(0.1 * products);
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
