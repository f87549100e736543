/** The rules of docs/floats.md, from GLSL to results. */
import { describe, expect, it } from 'vitest';
import { dispatchOn, routes } from './test-support/every-route.js';

function run(route, body, inputs, { globals = '', ...options } = {}) {
  const results = new Float32Array(4);
  const text = `#extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(local_size_x = 1) in;
    layout(std430, binding = 0) buffer Out { float r, other; precise float member; };
    layout(std430, binding = 1) readonly buffer In { float v[]; };
    ${globals}
    void main() { ${body} }`;
  dispatchOn(route, text, [results, Float32Array.from(inputs)], options);
  return results;
}

/** `v[0] * v[1] + v[2]` is 0 as written, and 2⁻²⁴ when fused. */
const fusionShows = [1.000244140625, 1.000244140625, -1.00048828125];
const isUnfused = 'v[0] * v[1] + v[2] < 1e-9';

describe.each(routes)('on $name', (route) => {
  it.each([
    ['a loop on NaN ends', 'for (float t = v[0]; t < v[1]; t++) if (++r == 1000.0) break;', [NaN, 10], 0],
    ['a negated comparison holds for NaN', 'r = float(!(v[0] >= v[1]));', [NaN, 1], 1],
    ['a difference of infinities is not at least 0', 'r = float(v[0] - v[1] >= 0.0);', [Infinity, Infinity], 0],
    ['a value less itself shows a NaN', 'r = float(v[0] - v[0] != 0.0);', [NaN], 1],
    ['a select keeps its NaN', 'r = v[0] < v[1] ? v[0] : v[1];', [1, NaN], NaN],
    ['max removes the NaN of a root', 'r = max(sqrt(v[0]), 0.0);', [-1], 0],
    ['max removes the NaN of a square', 'r = max(v[0] * v[0], 0.0);', [NaN], 0],
    ['min removes the NaN of a sine', 'r = min(sin(v[0]), 1.0);', [Infinity], 1],
    ['min of a magnitude gives its bound', 'r = min(abs(v[0]), 1.0);', [NaN], 1],
    ['clamp removes the NaN of a fraction', 'r = clamp(fract(v[0]), 0.0, 1.0);', [NaN], 0],
    ['min and then max give the upper bound', 'r = max(min(v[0], 1.0), 0.0);', [NaN], 1],
    [
      'large terms cancel first',
      'r = (v[0] * v[0] + v[1] * v[1] + v[2]) + (v[3] - v[4]);',
      [0.5, 0.25, 0.125, 8e6, 8e6],
      0.4375,
    ],
    ['a large constant cancels first', 'r = (v[0] - 1e8) + 0.5;', [1e8], 0.5],
    ['adding and taking away rounds', 'r = (v[0] + 12582912.0) - 12582912.0;', [2.75], 3],
    ['the error of a sum can be had', 'r = v[1] - ((v[0] + v[1]) - v[0]);', [1e8, 3], 3],
    ['a dot product adds in order', 'r = dot(vec4(v[0], v[1], v[2], v[3]), vec4(v[4]));', [3e8, 0, -3e8, 1, 1], 1],
    ['a magnitude is never -0', 'r = 1.0 / abs(max(v[0], -0.0));', [-1], Infinity],
    ['mix reaches its end', 'r = mix(1e8, 1.0, v[0]);', [1], 1],
    ['small factors do not underflow', 'r = v[0] * exp2(-100.0) * exp2(-100.0);', [2 ** 120], 2 ** -80],
    ['large factors do not overflow', 'r = v[0] * exp2(100.0) * exp2(100.0);', [2 ** -120], 2 ** 80],
    ['a huge divisor keeps its reciprocal', 'r = v[0] / exp2(127.0);', [2 ** 125], 0.25],
    ['divisors of halves stay apart', 'r = float16_t(v[0]) / 1024.0hf / 32768.0hf;', [60000], 60000 / 2 ** 25],
    ['a tiny divisor of halves stays finite', 'r = float16_t(v[0]) / float16_t(exp2(-20.0));', [2 ** -10], 1024],
    ['a precise fraction can round to 1', 'precise float f = v[0] - floor(v[0]); r = f;', [-1e-9], 1],
    ['a precise member is not fused', 'member = v[0] * v[1] + v[2]; r = member;', fusionShows, 0],
  ])('%s', (_, body, inputs, expected) => {
    expect(run(route, body, inputs)[0]).toBe(expected);
  });

  it("keeps a product's terms apart from those of the product that it is a column of", () => {
    const globals = `layout(std430, binding = 1) readonly buffer Columns { vec4 c[]; };
      mat3 matrix(int i) { return mat3(c[i].xyz, c[i + 1].xyz, c[i + 2].xyz); }`;
    const left = [3e8, -3e8, 1].flatMap((x) => [x, 0, 0, 0]);
    const right = [0, 0, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0];
    expect(run(route, 'r = (matrix(0) * matrix(3) * vec3(1)).x;', [...left, ...right], { globals })[0]).toBe(1);
  });

  it('gives one position for one formula, though only one copy shares its terms', () => {
    const globals = `vec4 column(int i) { return vec4(v[i], v[i + 1], v[i + 2], v[i + 3]); }
      mat4 matrix(int i) { return mat4(column(i), column(i + 4), column(i + 8), column(i + 12)); }
      vec4 position(int i) { return matrix(i) * (matrix(i + 16) * matrix(i + 32) * column(i + 48)); }`;
    const body = `int i = int(gl_LocalInvocationIndex) * 4;
      r = float(position(i) != position(i + 52));
      other = length(mat3(matrix(i + 68) * matrix(i + 84)) * column(i).zyx) + v[i + 68] * v[i + 84];`;
    const half = Array.from({ length: 52 }, (_, i) => 3 * Math.sin(7 * i + 1));
    expect(run(route, body, [...half, ...half], { globals })[0]).toBe(0);
  });

  it.each([
    ['a break', `for (int i = 0; i < 2; i++) { if (${isUnfused}) break; p += 4.0; }`, ''],
    ['a continue', `for (int i = 0; i < 2; i++) { if (${isUnfused}) continue; p += 4.0; }`, ''],
    ['a break from a switch', `switch (int(v[0])) { case 1: if (${isUnfused}) break; p = 4.0; }`, ''],
    ['a return', 'f();', `void f() { if (${isUnfused}) return; p = 4.0; }`],
    ['the branch around a call', `if (!(${isUnfused})) f();`, 'void f() { p = 4.0; }'],
    ['the operator around a call', `bool b = ${isUnfused} || f();`, 'bool f() { p = 4.0; return true; }'],
    ['shared memory', 's = v[0] * v[1] + v[2]; barrier(); p += s;', 'shared float s;'],
  ])('precise reaches through %s', (_, body, functions) => {
    const globals = `precise float p = 0.0; ${functions}`;
    expect(run(route, `${body} r = p;`, fusionShows, { globals })[0]).toBe(0);
  });

  it('a position does not depend on what else uses its matrices', () => {
    const globals = `mat4 m(int at) {
      mat4 result;
      for (int i = 0; i < 16; i++) result[i / 4][i % 4] = v[at + i];
      return result;
    }`;
    const body = `vec4 depth = m(0) * (m(16) * m(32) * m(48)[0]);
      mat4 modelView = m(80) * m(96);
      r = float(depth == m(64) * (modelView * m(112)[0]));
      other = length(mat3(modelView) * m(112)[1].xyz);`;
    const inputs = Array.from({ length: 128 }, (_, i) => 3 * Math.sin(7 * (i % 64)));
    expect(run(route, body, inputs, { globals })[0]).toBe(1);
  });
});

it('fast math regroups sums and assumes no NaN, but not where the source says precise', () => {
  const fast = (body, inputs) => run(routes[1], body, inputs, { fastMath: true })[0];
  expect(fast('r = (v[0] + v[1]) - v[0];', [1e8, 3])).toBe(3);
  expect(fast('r = max(sqrt(v[0]), 0.0);', [-1])).toBe(NaN);
  expect(fast('precise float p = (v[0] + v[1]) - v[0]; r = p;', [1e8, 3])).toBe(0);
});
