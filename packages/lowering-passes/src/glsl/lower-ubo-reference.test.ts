import { describe, expect, it } from 'vitest';
import { counting, runLowered, zeros } from './test-support/run-lowered.js';

/** Evaluates expressions over a block at binding 1, whose every word holds its own position. */
function evaluate(block, expressions, words = 64) {
  const body = expressions.map((expression, i) => `results[${i}] = ${expression};`).join('\n');
  const source = `layout(binding = 0) buffer Out { int one; int results[]; };\n${block}\nvoid main() { ${body} }`;
  return runLowered(source, [[[1, ...zeros(expressions.length)]], [counting(words)]]).words[0][0].slice(1);
}

describe('lower-ubo-reference', () => {
  it.each([
    ['std140', 'uniform', [8, 22, 29]],
    ['std430', 'buffer', [2, 10, 17]],
  ])('finds offsets under %s', (packing, storage, expected) => {
    const block = `struct S { int x; ivec3 v; }; layout(${packing}, binding = 1) ${storage} B { int first; int a[3]; S s[2]; };`;
    expect(evaluate(block, ['a[one]', 's[0].v.z', 's[one].v[one]'])).toEqual(expected);
  });

  it('reads row-major matrices, in structures too', () => {
    const block =
      'struct S { mat2x3 m; }; layout(std430, row_major, binding = 1) buffer B { S s; layout(column_major) mat2x3 c; };';
    const reads = ['s.m[one][2]', 's.m[0].y', 'transpose(s.m)[1][1]', 'c[one][2]'].map(
      (read) => `floatBitsToInt(${read})`,
    );
    expect(evaluate(block, reads)).toEqual([5, 2, 3, 14]);
  });

  it('writes a column of a row-major matrix, and nothing between', () => {
    const source = `layout(std140, row_major, binding = 0) buffer B { mat2 m; };
      void main() { m[1] = intBitsToFloat(ivec2(70, 80)); }`;
    expect(runLowered(source, [[counting(8)]]).words[0][0]).toEqual([0, 70, 2, 3, 4, 80, 6, 7]);
  });

  it.each([
    ['std430', 'float', 15],
    ['std140', 'float', 3],
    ['std430', 'vec3', 3],
    ['std430', 'S', 7],
    ['std430, row_major', 'mat3x2', 1],
  ])("takes .length()'s stride from %s for %s", (packing, type, length) => {
    const block = `struct S { int x, y; }; layout(${packing}, binding = 1) buffer B { int first; ${type} a[]; } b;`;
    expect(evaluate(block, ['b.a.length()'], 16)).toEqual([length]);
  });

  it('lowers .length() as any operand', () => {
    const expressions = [
      'one + a.length()',
      'a.length() * a.length()',
      'clamp(9, one, a.length())',
      'a[a.length() - 1]',
    ];
    expect(evaluate('layout(std430, binding = 1) buffer B { int a[]; };', expressions, 5)).toEqual([6, 25, 5, 4]);
  });

  it('gives a length of 0 if the buffer ends before the array', () => {
    expect(evaluate('layout(std430, binding = 1) buffer B { vec4 head[2]; int a[]; };', ['a.length()'], 2)).toEqual([
      0,
    ]);
  });

  it('selects a block of an array, evaluating its index once', () => {
    const source = `layout(std430, binding = 0) buffer B { int x; int rest[]; } b[3];
      void main() { int i = 1; b[i++].x += b[2].rest.length(); atomicMax(b[i].rest[1], i * 10); }`;
    expect(runLowered(source, [[[1], [2], [3, 4, 5]]]).words[0]).toEqual([[1], [4], [3, 4, 20]]);
  });
});
