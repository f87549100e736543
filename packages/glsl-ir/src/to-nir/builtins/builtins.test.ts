import { typeName } from '@tepui/core';
import { isOpaque } from '@tepui/core/unstable';
import { constantUint, texSource } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { availableOverloads, builtinFunctionNames } from '../../builtins/functions/index.js';
import { compileGlsl, extensionNames } from '../../index.js';
import { instructionsOf, run, translate } from '../test-support/run-glsl.js';

/** A statement that calls the overload, with variables wherever it may have them. It adds those that are global. */
function callOf({ name, parameters }, globals) {
  const locals = [];
  const operands = parameters.map(({ type, demand }, i) => {
    const spelling = typeName(type);
    const global = (prefix, declaration) => globals.add(declaration(prefix + spelling)) && prefix + spelling;
    if (type.kind === 'array') return 'ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3))';
    if (demand === 'memory') return global('m', (name) => `buffer B${name} { ${spelling} ${name}; };`);
    if (demand === 'interpolant') return global('v', (name) => `in ${spelling} ${name};`);
    if (demand) return `${spelling}(1)`;
    const format = type.usage === 'storage' ? `, r32${{ float: 'f', int: 'i', uint: 'ui' }[type.texel]}` : '';
    if (isOpaque(type)) return global('r_', (name) => `layout(binding = 0${format}) uniform ${spelling} ${name};`);
    locals.push(`${spelling} x${i};`);
    return `x${i}`;
  });
  return `{ ${locals.join('')} ${name}(${operands.join()}); }`;
}

describe('built-in functions', () => {
  it('all translate to valid NIR', () => {
    const extensions = [...extensionNames()].map((name) => `#extension ${name} : enable`).join('\n');
    const header = `#version 460 compatibility\n${extensions}\n`;
    const options = { api: 'opengl' };
    const { language } = compileGlsl({ name: 'test.frag', text: `${header}void main() {}` }, options);
    const overloads = builtinFunctionNames().flatMap((name) => availableOverloads(name, language));
    const globals = new Set();
    const calls = overloads.map((overload) => callOf(overload, globals));
    const shader = translate(
      `${header}${[...globals].join('\n')}\nvoid main() {\n${calls.join('\n')}\n}`,
      'test.frag',
      options,
    );
    const textures = overloads.filter(({ family }) => family === 'texture');
    expect(instructionsOf(shader).filter(({ kind }) => kind === 'tex')).toHaveLength(textures.length);
  });

  it.each([
    ['asin', Math.asin, -1, 1],
    ['acos', Math.acos, -1, 1],
    ['atan', Math.atan, -8, 8],
    ['tan', Math.tan, -1, 1],
    ['sinh', Math.sinh, -8, 8],
    ['cosh', Math.cosh, -8, 8],
    ['tanh', Math.tanh, -128, 128],
    ['asinh', Math.asinh, -8, 8],
    ['acosh', Math.acosh, 1, 9],
    ['atanh', Math.atanh, -0.75, 0.75],
  ])('approximates %s to one part in 100,000', (name, exact, low, high) => {
    const step = (high - low) / 64;
    const results = run(`for (int i = zero; i <= 64; i++) put(${name}(${low} + float(i) * ${step}));`);
    const errors = results.map((value, i) => Math.abs(value - exact(low + i * step)) / (Math.abs(value) || 1));
    expect(errors).toHaveLength(65);
    expect(Math.max(...errors)).toBeLessThan(1e-5);
  });

  it('finds the quadrant in atan(y, x), at infinity too', () => {
    const points = [
      [1, 2],
      [2, -1],
      [-1, -2],
      [-2, 1],
      [0, -1],
      [1, 0],
      [Infinity, -Infinity],
    ];
    const spelled = (x) => (Number.isFinite(x) ? `float(${x} * one)` : `${Math.sign(x)}.0 / float(zero)`);
    const results = run(points.map(([y, x]) => `put(atan(${spelled(y)}, ${spelled(x)}));`).join(''));
    expect(results).toEqual(points.map(([y, x]) => expect.closeTo(Math.atan2(y, x), 4)));
  });

  it('inverts a matrix, and finds its determinant', () => {
    const body = `mat4 m = mat4(2, 1, 0, 3, 1, one, 4, 0, 0, 2, 1, 1, 5, 0, 1, 2); mat4 p = inverse(m) * m;
      put(determinant(m)); put(determinant(mat3(m))); for (int i = 0; i < 16; i++) put(p[i / 4][i % 4]);`;
    const identity = Array.from({ length: 16 }, (_, i) => expect.closeTo(Number(i % 5 === 0), 5));
    expect(run(body)).toEqual([48, -15, ...identity]);
  });

  it('writes out parameters in their order', () => {
    const body = `uint high, low; umulExtended(0x80000001u, uint(6 * one), high, low); put(high); put(low);
      vec2 whole = vec2(0); put(modf(-2.5 * one, whole.y)); put(whole.y);`;
    expect(run(body)).toEqual([3, 6, -0.5, -2]);
  });

  it("compares with atomicCompSwap's second argument, and stores its third", () => {
    expect(run('put(atomicCompSwap(one, 1, 7)); put(atomicCompSwap(one, 1, 9)); put(one);')).toEqual([1, 7, 7]);
  });

  it("reads a ballot's bits, and other lanes' values", () => {
    const header = ['ballot', 'quad', 'shuffle_relative']
      .map((name) => `#extension GL_KHR_shader_subgroup_${name} : require`)
      .join('\n');
    const body = `uint lane = gl_SubgroupInvocationID; uvec4 odd = subgroupBallot(lane % 2 == 1);
      uvec3 moved = uvec3(subgroupQuadSwapVertical(lane), subgroupQuadBroadcast(lane, 3), subgroupShuffleUp(lane, 2));
      if (lane != 5) return;
      put(subgroupBallotBitCount(uvec4(~0u))); put(subgroupBallotInclusiveBitCount(odd)); put(subgroupBallotExclusiveBitCount(odd));
      put(subgroupBallotFindLSB(odd)); put(subgroupBallotFindMSB(odd)); put(moved.x); put(moved.y); put(moved.z);`;
    expect(run(body, '', { header, lanes: 32 })).toEqual([32, 3, 2, 1, 31, 7, 7, 3]);
  });

  it('takes the comparator and the projector out of a coordinate', () => {
    const shader = translate(
      '#version 130\nuniform sampler1DShadow s; void main() { gl_Position = vec4(textureProj(s, vec4(1, 2, 3, 4))); }',
      'test.vert',
    );
    const tex = instructionsOf(shader).find(({ kind }) => kind === 'tex');
    const sources = ['coord', 'comparator', 'projector', 'lod'].map((name) => constantUint(texSource(tex, name)));
    expect([tex.op, ...new Float32Array(Uint32Array.from(sources).buffer)]).toEqual(['txl', 1, 3, 4, 0]);
  });
});
