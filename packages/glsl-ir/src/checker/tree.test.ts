import { expect, it } from 'vitest';
import { linked, treeOf } from '../test-support/diagnose.js';

// prettier-ignore
it.each([
  ['f = f + i * f - f / 2;', 'f = (f + (float(i) * f)) - (f / 2.0);'],
  ['i = i << 1 | i & 2 ^ 3;', 'i = (i << 1) | ((i & 2) ^ 3);'],
  ['f = i > 0 ? i : i < 0 ? f : 1;', 'f = (i > 0) ? float(i) : ((i < 0) ? f : 1.0);'],
  ['f = f += -i++;', 'f = f += float(-(i++));'],
  ['f = max(i, f);', 'f = max(float(i), f);'],
  ['const mat2 m = mat2(1, 2, 3, 4); f = (m * vec2(1, 10)).y + length(vec2(3, 4));', 'f = 47.0;'],
  ['int a[][] = {{1, 2, 3}, {4, 5, 6}}; i = a.length() * 10 + a[0].length();', 'i = 23;'],
  ['i = 017 + 0xF + int(1.5e1) + int(4294967295u);', 'i = 44;'],
  ['int a[]; i = a.length(); a[6] = 0;', 'i = 7;'],
  ['while (bool b = i > 0) i--;', 'for (; b = i > 0; ) {'],
])('builds %s', (body, expected) => {
  expect(treeOf('frag 450', `void main() { float f; int i; ${body} }`)).toContain(expected);
});

it('prefers float to double for an integer argument', () => {
  const text = 'void f(double d) {} void f(float x) {} void main() { f(1); }';
  expect(treeOf('frag 450', text)).toContain('f(1.0);');
});

it('takes integer overloads before 1.30 only if the source is otherwise invalid', () => {
  const tree = (body) => treeOf('frag 120', `uniform int u; void main() { ${body} }`);
  expect(tree('float f = max(u, 1) / 2;')).toContain('float f = max(float(u), 1.0) / 2.0;');
  expect(tree('int i = max(u, 1) / 2;')).toContain('int i = max(u, 1) / 2;');
});

it('lays blocks out, with the defaults and qualifiers that they have', () => {
  const text = `layout(row_major) buffer;
    layout(std430) buffer B { vec3 a; float b; mat2x3 m; layout(align = 64) int c[]; };
    void main() {}`;
  const [{ type }] = linked('frag 450', text).variables;
  expect(type.fields.map(({ offset }) => offset)).toEqual([0, 12, 16, 64]);
  expect(type.fields[2].type).toMatchObject({ rowMajor: true, stride: 8 });
});

it('gives atomic counters the offsets that follow at their bindings', () => {
  const text = `layout(binding = 1, offset = 8) uniform atomic_uint;
    layout(binding = 1) uniform atomic_uint a[2], b;
    layout(binding = 0) uniform atomic_uint c;
    void main() {}`;
  expect(linked('frag 450', text).variables.map(({ layout }) => layout.offset)).toEqual([8, 16, 0]);
});

it('splits an input block into a variable for each member', () => {
  const text = `layout(triangles) in; layout(points, max_vertices = 1) out;
    layout(location = 2) in B { mat2 m; flat int i[]; } b[];
    void main() { gl_Layer = b[1].i[3] + b.length(); }`;
  const tree = treeOf('geom 450', text);
  expect(tree).toContain('in mat2[3] B.m layout(location = 2);');
  expect(tree).toContain('flat in int[3][4] B.i layout(location = 4);');
  expect(tree).toContain('gl_Layer = B.i[1][3] + 3;');
});

it('keeps an array size that depends on specialization constants', () => {
  const text = 'layout(constant_id = 3) const int N = 4; const int M = N * 3; shared float s[M]; void main() {}';
  const { type } = linked('comp 450', text).variables.at(-1);
  expect(type).toMatchObject({ length: 12, specLength: { op: 'imul', operands: [{ id: 3 }, { value: 3 }] } });
});
