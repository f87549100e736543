/** What code generation owes to the rules for floats and for memory, whatever the passes before it did. */
import { compile } from '@tepui/compiler';
import { describe, expect, test } from 'vitest';
import { createRdna3Device } from './device.js';
import { bytesOf, compileAndRun, draw } from './test-support/calls.js';

test.each([
  ['!(a < b) ? 1.0 : 2.0', 1],
  ['!(a >= b) && !(b > a) ? 1.0 : 2.0', 1],
  ['min(min(a, b), c)', 2],
  ['max(max(b, a), c)', 3],
  ['min(max(a, b), c)', 2],
  ['max(min(a, c), b)', 3],
  ['clamp(a * b + c, 0.0, 1.0)', 0],
  ['clamp(-abs(a), 0.0, 1.0)', 0],
])('with NaN, 2 and 3, %s is %d', (expression, expected) => {
  const text = `#version 450
    layout(local_size_x = 2) in;
    layout(binding = 0) buffer Data { vec4 data[]; };
    void main() {
      uint i = gl_LocalInvocationIndex;
      float a = data[i].x, b = data[i].y, c = data[i].z;
      data[i].w = ${expression};
    }`;
  const buffer = bytesOf(NaN, 2, 3, -1, NaN, 2, 3, -1);
  const call = { descriptors: [{ set: 0, binding: 0, index: 0, buffer }], workgroups: [1, 1, 1] };
  compileAndRun(createRdna3Device(), [{ name: 'a.comp', text }], call);
  expect(new Float32Array(buffer.buffer)[3]).toBe(expected);
});

describe.each([
  ['a * b + c', 2 ** -24],
  ['c + a * b', 2 ** -24],
  ['-c - a * b', -(2 ** -24)],
  ['-(a * b) - c', -(2 ** -24)],
  ['c * position.w + a * b', 2 ** -24],
  ['a * b + c * position.w', 0],
  ['a * b - a * b', 0],
])('on the way to a position, a vertex shader rounds %s', (expression, expected) => {
  // The product's last bit is lost unless it is fused.
  const pushConstants = bytesOf(1 + 2 ** -12, 1 + 2 ** -12, -1 - 2 ** -11);

  test.each([
    ['alone', '', '0.0'],
    ['when the product has another use', '', 'a * b'],
    ['when exact code has the same product', 'precise float e = a * b;', 'e'],
    ['after a sum with the terms swapped', 'float e = a * b + c * position.w, f = c * position.w + a * b;', 'e + f'],
    ['when the other product has', '', 'c * position.w'],
    [
      'when it is computed before a branch',
      'float p = a * b; if (c > 0.0) for (; p < 9.0; p++) gl_PointSize += p;',
      'p',
    ],
  ])('the same way %s', (_, before, other) => {
    const vertex = `layout(location = 0) in vec4 position; layout(location = 0) out vec4 carried;
      layout(push_constant) uniform Terms { float a, b, c; };
      void main() {
        ${before} float shift = ${expression};
        gl_Position = position + vec4(shift, 0, 0, 0); carried = vec4(${other}, shift, 0, 0);
      }`;
    expect(draw('void main() { colour = carried; }', { vertex, pushConstants })[1]).toBe(expected);
  });
});

test('a product that is kept anyway is not fused into a sum that no position depends on', () => {
  const vertex = `layout(location = 0) in vec4 position; layout(location = 0) out vec4 carried;
    layout(push_constant) uniform Terms { float huge, infinite; };
    void main() { gl_Position = position; float square = huge * huge; carried = vec4(isinf(square), isnan(square - infinite), 0, 0); }`;
  const pushConstants = bytesOf(3e38, Infinity);
  expect([...draw('void main() { colour = carried; }', { vertex, pushConstants })].slice(0, 2)).toEqual([1, 1]);
});

describe('in the code for', () => {
  /** The memory instructions and the waits for stores, without their registers. */
  function accesses(qualifier, body) {
    const text = `#version 450
      #extension GL_EXT_buffer_reference : require
      layout(local_size_x = 64) in;
      layout(binding = 0) ${qualifier} buffer Mail { ivec4 wide; int first, second, rest[]; };
      layout(binding = 1, rgba32i) ${qualifier} uniform iimage2D picture;
      layout(buffer_reference) ${qualifier} buffer Far { ivec4 wide; };
      layout(push_constant) uniform Given { Far far; };
      shared int result;
      void main() { int value = 0; ${body} if (atomicAdd(result, value) == 7) while (atomicAdd(result, 1) != 0) {} }`;
    const [shader] = compile({ sources: [{ name: 'a.comp', text }], api: 'vulkan', validate: true }).shaders;
    const lines = shader.assembly().match(/\b(s_buffer|buffer|global|image|s_waitcnt_vscnt|s_barrier).*/g) ?? [];
    return lines.map((line) => line.match(/^\w+|offset:\d+|dmask:\w+|glc/g).join(' '));
  }

  describe.each(['coherent', 'volatile'])('%s memory', (qualifier) => {
    test('loads miss the near caches, and stay apart and in order', () => {
      const expected = ['buffer_load_b32 offset:20 glc', 'buffer_load_b32 offset:16 glc'];
      expect(accesses(qualifier, 'int b = second, a = first; value = a - b;')).toEqual(expected);
    });

    test('a load that is ready does not overtake one that is not', () => {
      const body = 'int a = rest[atomicAdd(result, 1)], b = second; value = a - b;';
      expect(accesses(qualifier, body)).toEqual(['buffer_load_b32 offset:24 glc', 'buffer_load_b32 offset:20 glc']);
    });

    test.each([
      ['ivec4 all = wide; value = all.y;', 'buffer_load_b128 glc'],
      ['ivec4 all = far.wide; value = all.y;', 'global_load_b128 glc'],
      ['value = imageLoad(picture, ivec2(0)).y;', 'image_load dmask:0xf glc'],
    ])('%s keeps its size', (body, expected) => expect(accesses(qualifier, body)).toEqual([expected]));
  });

  test('volatile memory, a load that is not used stays', () => {
    expect(accesses('volatile', 'int unused = first;')).toEqual(['buffer_load_b32 offset:16 glc']);
  });

  test('a barrier, stores land before it and the caches are invalidated after it', () => {
    expect(accesses('', 'first = 1; memoryBarrierBuffer(); value = second;')).toEqual([
      'buffer_store_b32 offset:16',
      's_waitcnt_vscnt',
      'buffer_gl1_inv',
      'buffer_gl0_inv',
      'buffer_load_b32 offset:20',
    ]);
  });
});
