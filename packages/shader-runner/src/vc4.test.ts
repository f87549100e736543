import { compile } from '@tepui/compiler';
import { parseShaderTest } from '@tepui/compiler/piglit';
import { createNirDevice, createVc4Device } from '@tepui/simulator';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runTest } from './run-test.js';

const vertexShader = `
  in vec4 piglit_vertex;
  out vec2 at;
  noperspective out vec2 linear;
  flat out int marker;
  void main() {
    gl_Position = piglit_vertex * (2.0 + piglit_vertex.x);
    at = linear = piglit_vertex.xy;
    marker = int(piglit_vertex.w) - 4;
  }`;

/** `body` sets `result` from the pixel's `x` and `y`, or else writes `color`. */
function script(body: string, declarations = '') {
  const text = `[require]
GLSL >= 4.00
SIZE 8 8
[vertex shader]
#version 400
${vertexShader}
[fragment shader]
#version 400
#extension GL_ARB_derivative_control : enable
in vec2 at;
noperspective in vec2 linear;
flat in int marker;
uniform int table[4] = int[4](3, -70000, 11, 1234567);
uniform sampler2D image;
out vec4 color;
${declarations}
void main() {
  int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y), result = 0;
  ${body}
  ${body.includes('color') ? '' : 'color = vec4(ivec4(result, result >> 8, result >> 16, result >> 24) & 255) / 255.0;'}
}
[test]
texture rgbw 0 (8, 8)
clear color 0.2 0.4 0.6 0.8
clear
draw rect -1 -1 2 2`;
  return { name: 'case.shader_test', text };
}

function expectLikeInterpreter(body: string, tolerance = 0) {
  const [expected, actual] = [createNirDevice(), createVc4Device()].map((device) => {
    const { status, message, framebuffer } = runTest(script(body), { device, validate: true });
    expect(message ?? status).toBe('pass');
    return [...framebuffer.levels[0]];
  });
  expect(actual.map((byte, i) => (Math.abs(byte - expected[i]) <= tolerance ? expected[i] : byte))).toEqual(expected);
}

test('a large table of constants is read from memory, and a small one by selects', () => {
  const withTable = (
    length,
  ) => `const ivec2 t[] = ivec2[](${Array.from({ length }, (_, i) => `ivec2(${i * 7919}, -${i})`)});
    for (int i = 0; i < x; i++) result += t[(i * y) % ${length}].x ^ t[${length - 1} - i].y;`;
  const dataOf = (body) => {
    const { sources } = parseShaderTest(script(body).text, 'case.shader_test');
    return compile({ sources, api: 'opengl', target: 'vc4' }).shaders[1].launch.constantData;
  };
  expectLikeInterpreter(withTable(40));
  expect(dataOf(withTable(40))).toHaveLength(80);
  expect(dataOf(withTable(8))).toBeUndefined();
});

test.each([
  ['wide products', 'result = (x * 0x1234567 - 99) * (y * 0x7654321 + marker);'],
  ['division', 'result = (x * 0x1234567) / table[y & 3] + int(uint(x * 0x2468ace1) % uint(y * y * 77777 + 1));'],
  ['comparisons at the limits', 'int a = x << 29, b = y << 29; result = int(a < b) + 2 * int(uint(a) < uint(b));'],
  [
    'rounding',
    'float f = float(x - 4) * exp2(float(y * y / 2 - 1)); result = int(floor(f / 4.0) + roundEven(f)) ^ int(ceil(f));',
  ],
  ['bit fields', 'result = bitfieldInsert(findMSB(x - 4), findLSB(y), x, y) + bitfieldExtract(table[1], y, x);'],
  ['an indexed array', 'int a[5] = int[5](1, 2, 3, 4, 5); a[x % 5] = 77; result = a[y % 5];'],
  [
    'a swap in a loop',
    'int a = 1, b = 2; for (int i = 0; i < x; i++) { int t = a; a = b; b = t; } result = a * 16 + b;',
  ],
  ['loops that only a discard ends', 'while (x > 3) { if (++result > y) discard; } result = 9;'],
  ['discards of every pixel', 'result = x; discard;'],
  [
    'infinities',
    'float f = 1.0 / float(x); result = int(isinf(f)) + 2 * int(inversesqrt(float(y)) == f && x == 0) + 4 * int(float(x) == -float(y));',
  ],
])('%s: as on the interpreter', (_, body) => expectLikeInterpreter(body));

test.each([
  ['varyings', 'color = vec4(at, linear) * 0.5 + 0.5;'],
  ['derivatives', 'color = abs(vec4(dFdxFine(at), dFdyFine(at * at)));'],
  [
    'trigonometry',
    'color = abs(vec4(sin(float(x * y) - 20.0), cos(float(x * y)), sqrt(float(x) / 8.0), pow(0.5, at.x + 1.0)));',
  ],
  [
    'lookups in a loop',
    'color = vec4(0); for (int i = 0; i < x; i++) color += texture(image, vec2(i, y) / 8.0 + 0.06) / 8.0;',
  ],
])('%s: within a step of the interpreter', (_, body) => expectLikeInterpreter(body, 1));

/** Nested loops, branches and jumps that differ from pixel to pixel. */
function randomBody(seed: number): string {
  let state = seed;
  const below = (limit: number) => (state = (state * 48271) % 0x7fffffff) % limit;
  const pick = (choices) => choices[below(choices.length)];
  const name = () => pick(['a', 'b', 'c', 'result']);
  const term = () => pick([name(), name(), 'x', 'y', `${below(40)}`, `table[${name()} & 3]`]);
  const value = () => `(${term()} ${pick(['+', '-', '^', '*'])} ${term()})`;
  const condition = () => pick([`(${value()} & 3) == 1`, `${term()} < ${term()}`, 'flag', `!flag || ${term()} > 9`]);
  const block = (depth: number, inLoop: boolean): string =>
    Array.from({ length: 2 + below(3) }, () => {
      const kind = below(depth > 2 ? 4 : 7);
      if (kind < 2) return `${name()} = ${pick([value(), term()])};`;
      if (kind === 2) return `flag = ${condition()};`;
      if (kind === 3) return `if (${condition()}) { ${name()}++; ${inLoop ? pick(['break;', 'continue;']) : ''} }`;
      if (kind === 4) return `if (${condition()}) { ${block(depth + 1, inLoop)} } else { ${block(depth + 1, inLoop)} }`;
      return `for (int i = ${term()} & 3; i < 4; i++) { ${block(depth + 1, true)} }`;
    }).join('\n');
  return `int a = x, b = y, c = 1; bool flag = x > y; ${block(0, false)} result += a * 3 + b * 5 + c * 7 + int(flag);`;
}

test.each(Array.from({ length: 12 }, (_, i) => 7919 * (i + 1)))('random control flow, seed %i', (seed) => {
  expectLikeInterpreter(randomBody(seed));
});

test.each(['point-sprite', 'points-and-lines', 'cube-map', 'depth-output', 'implicit-level'])('%s passes', (name) => {
  const path = join(import.meta.dirname, 'fixtures/render', `${name}.shader_test`);
  const { status, message } = runTest({ name: path, text: readFileSync(path, 'utf8') }, { device: createVc4Device() });
  expect(message ?? status).toBe('pass');
});

test.each([
  ['has no 64-bit values', 'result = int(sqrt(double(x)));', ''],
  ['has no 3d textures', 'color = texture(volume, at.xyx);', 'uniform sampler3D volume;'],
  ['by a variable index', 'color = texture(images[table[0]], at);', 'uniform sampler2D images[4];'],
  ['has only one colour output', 'color = second = at.xyxy;', 'out vec4 second;'],
  [
    'has too few registers for this fragment shader',
    'int a[80]; for (int i = 0; i < x; i++) a[i * y] += i; result = a[x];',
    '',
  ],
])('a shader is refused with "%s"', (reason, body, declarations) => {
  const outcome = runTest(script(body, declarations), { device: createVc4Device() });
  expect(outcome).toMatchObject({ status: 'skip', message: expect.stringContaining(reason) });
});
