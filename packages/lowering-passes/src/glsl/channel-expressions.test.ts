import { features } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { channelExpressions } from './channel-expressions.js';
import { runLowered } from './test-support/run-lowered.js';

/** `v` starts as (1, 2, 3, 4), and is the result. */
function run(body, globals = '') {
  const source = `layout(binding = 0) buffer B { ivec4 v; };\n${globals}\nvoid main() { ${body} }`;
  const { words, shader } = runLowered(source, [[[1, 2, 3, 4]]], [channelExpressions()]);
  return { v: words[0][0], hasVectors: features.vectorAlu.presentIn(shader) };
}

describe('channel-expressions', () => {
  it.each([
    ['v = -v.wzyx * 2 + (v << v.x);', [-6, -2, 2, 6]],
    ['v.xy += v.yx;', [3, 3, 3, 4]],
    ['v = ivec4(clamp(vec4(v) / 2.0, 1.0, 1.5) * 2.0);', [2, 2, 3, 3]],
    ['v = ivec4(not(lessThan(v, v.wzyx)));', [0, 0, 1, 1]],
    ['v = ivec4(dot(vec4(v), vec4(v)), v.xy == ivec2(1, 2), v.xy != v.xz, any(equal(v, v.yzwx)));', [30, 1, 1, 0]],
    ['v.xy = ivec2(round(degrees(atan(vec2(v.xx), vec2(v.x, -v.x)))));', [45, 135, 3, 4]],
  ])('leaves no vector arithmetic in %s', (body, v) => {
    expect(run(body)).toEqual({ v, hasVectors: false });
  });

  it('evaluates each operand once, in order, and not after a short circuit', () => {
    const globals = 'int n = 0; ivec2 next() { return ivec2(++n); }';
    const body = 'v.xy = next() * 10 - next(); if (v.z < 0 && next() == v.xy) n = 100; v.z = n;';
    expect(run(body, globals).v).toEqual([8, 8, 2, 4]);
  });

  it('leaves what is not componentwise whole', () => {
    const body = 'v.xy = ivec2(mat2(0, 1, 2, 0) * vec2(v.xy)); v.zw = ivec2(round(normalize(vec2(v.zw)) * 10.0));';
    expect(run(body)).toEqual({ v: [4, 1, 6, 8], hasVectors: true });
  });
});
