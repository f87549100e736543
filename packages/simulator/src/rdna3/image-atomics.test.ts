/** Atomics on 64-bit and float texels, and on doubles. */
import { describe, expect, it } from 'vitest';
import { createImage, createView } from '../resources.js';
import { compileAndRun, draw } from './test-support/calls.js';
import { routes } from './test-support/every-route.js';

const head = ['shader_image_int64', 'shader_explicit_arithmetic_types', 'shader_atomic_float', 'shader_atomic_float2']
  .map((name) => `#extension GL_EXT_${name} : require\n`)
  .join('');

describe.each(routes.filter(({ passes }) => !passes))('on $name', ({ device, prepare }) => {
  /** Runs 40 invocations, each with its index in `i`, on a row of `texels` at binding 0 and on `results` at binding 1. */
  function run(text, format, texels, results) {
    const buffer = new Uint8Array(texels.buffer);
    const view = createView({ ...createImage({ format, width: texels.length }), levels: [buffer] });
    const descriptors = [
      text.includes('imageBuffer') ? { buffer, format } : { view },
      { buffer: new Uint8Array(results.buffer) },
    ];
    const source = prepare({ name: 'a.comp', text: `#version 450\n${head}layout(local_size_x = 40) in; ${text}` });
    const bound = descriptors.map((own, binding) => ({ set: 0, binding, index: 0, ...own }));
    compileAndRun(device(), [source], { descriptors: bound, workgroups: [1, 1, 1] });
    return [[...texels], [...results]];
  }

  it.each([
    ['2D', 'ivec2(x, 0)'],
    ['Buffer', 'x'],
  ])('a 64-bit image%s is loaded, stored and updated', (dim, coordinate) => {
    const text = `layout(binding = 0, r64i) uniform i64image${dim} image; layout(binding = 1) buffer Out { int64_t r[]; };
      #define AT(x) image, ${coordinate}
      void main() {
        int64_t i = int64_t(gl_LocalInvocationIndex);
        imageAtomicAdd(AT(0), 0xffffffffl);
        imageAtomicMin(AT(1), -i << 32);
        if (i > 0) return;
        r[0] = imageAtomicCompSwap(AT(2), 5l << 32, -7l);
        r[1] = imageAtomicCompSwap(AT(3), 1l, 2l);
        i64vec4 texel = imageLoad(AT(3));
        imageStore(AT(4), i64vec4(texel.x + texel.y + texel.w, 3, 3, 3));
      }`;
    const high = 5n << 32n;
    expect(run(text, 'r64sint', BigInt64Array.of(1n, 1n, high, high + 1n, 0n), new BigInt64Array(2))).toEqual([
      [1n + 40n * 0xffffffffn, -39n << 32n, -7n, high + 1n, high + 2n],
      [high, high + 1n],
    ]);
  });

  it('floats in an image, and doubles in a buffer, are added and compared', () => {
    const text = `layout(binding = 0, r32f) uniform image2D image; layout(binding = 1) buffer Out { double sum, least, olds; };
      void main() {
        float i = float(gl_LocalInvocationIndex);
        float old = imageAtomicAdd(image, ivec2(0), 0.5);
        imageAtomicMax(image, ivec2(1, 0), i - 50.0);
        imageAtomicAdd(image, ivec2(7, 0), 1.0);
        atomicAdd(sum, 0.25lf); atomicMin(least, double(-i)); atomicAdd(olds, double(old));
      }`;
    expect(run(text, 'r32float', Float32Array.of(1, -99), Float64Array.of(1, 0, 0))).toEqual([
      [21, -11],
      [11, -39, 430],
    ]);
  });
});

it('a helper lane does not wait for its float atomic', () => {
  const image = createImage({ format: 'r32float' });
  const fragment = `#extension GL_EXT_shader_atomic_float : require
    layout(binding = 0, r32f) uniform image2D image;
    void main() { colour = dFdx(carried + imageAtomicAdd(image, ivec2(0), 1.5)); }`;
  draw(fragment, { descriptors: [{ set: 0, binding: 0, index: 0, view: createView(image) }] });
  expect([...new Float32Array(image.levels[0].buffer)]).toEqual([3]);
});
