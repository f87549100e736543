import { describe, expect, it } from 'vitest';
import { run } from '../to-nir/test-support/run-glsl.js';

describe('constant expressions', () => {
  it.each([
    ['4.0 * atan(1.0)', Math.fround(Math.PI)],
    ['0.1 + 0.2', Math.fround(Math.fround(0.1) + Math.fround(0.2))],
    ['0.1lf + 0.2lf', 0.1 + 0.2],
    ['-7 / 2', -3],
    ['ldexp(-0.5, -127)', -0],
    ['0x7fffffff + 1', -(2 ** 31)],
    ['0xffffffffu >> 28', 15],
    ['packHalf2x16(vec2(1, -2))', 0xc0003c00],
    ['unpackDouble2x32(1.0lf).y', 0x3ff00000],
    ['(inverse(mat2(2, 0, 0, 4)) * vec2(8))[1]', 2],
    ['smoothstep(0.0, 2.0, vec2(1, 3)).x', 0.5],
    ['S[](S(1, vec2(2, 3)), S(4, vec2(5, 6)))[1].v.y', 6],
    ['int(S(1, vec2(0.0)) == S(1, vec2(-0.0)))', 1],
    ['int(S(1, vec2(0, 1)) != S(1, vec2(0, 2)))', 1],
  ])('%s is %d', (expression, value) => {
    const globals = `struct S { int i; vec2 v; }; const double c = ${expression}; int sized[int(c - c) + 1];`;
    expect(run('put(c);', globals)).toEqual([value]);
  });
});
