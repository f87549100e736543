/** The rules for floats, on a chip that knows no NaN of its own and has no execution mask. */
import { compile } from '@tepui/compiler';
import { createVc4Device } from '@tepui/simulator';
import { expect, test } from 'vitest';
import { runTest } from './run-test.js';

/** `body` sets `holds`, which must be true in every pixel that it does not discard. */
function outcome(body, commands = '', fastMath = false) {
  const text = `[require]
GLSL >= 4.50
SIZE 8 8
[vertex shader passthrough]
[fragment shader]
uniform uint bits;
uniform float one = 1.0, zero = 0.0;
uniform int three = 3;
out vec4 color;
void main() {
  int x = int(gl_FragCoord.x);
  float nan = uintBitsToFloat(bits), infinity = one / zero;
  bool holds;
  ${body}
  color = vec4(!holds, holds, 0, 1);
}
[test]
${commands}
clear color 0 1 0 1
clear
draw rect -1 -1 2 2
probe all rgba 0 1 0 1`;
  const { status, message } = runTest(
    { name: 'case.shader_test', text },
    { device: createVc4Device(), validate: true, fastMath },
  );
  return message ?? status;
}

test.each([
  'holds = !(nan < one) && !(nan > one) && !(nan <= one) && !(nan >= one);',
  'holds = !(nan < infinity) && !(nan >= infinity) && !(nan > -infinity) && !(nan <= -infinity) && !(nan >= -nan);',
  'holds = isnan(nan) && !isinf(nan) && !isnan(one) && !isnan(infinity) && nan != infinity && nan != zero && nan != 0.0;',
  'holds = max(nan, one) == 1.0 && max(one, nan) == 1.0 && min(nan, one) == 1.0 && min(one, -nan) == 1.0;',
  'holds = max(nan, -infinity) == -infinity && isnan(min(nan, -nan));',
  'holds = clamp(nan, 0.0, 1.0) == 0.0 && clamp(abs(nan), 2.0, 3.0) == 2.0;',
  'int n = 0; for (float t = nan; t < 10.0; t += one) if (++n == 100) break; holds = n == 0;',
  'float t = one; for (int i = 0; i < three; i++) t = i == 1 ? nan : t; holds = !(t < 5.0) && !(t >= 5.0);',
])('with a NaN of either sign, %s', (body) => {
  for (const bits of [0x7fc00000, 0xffc00000]) expect(outcome(body, `uniform uint bits ${bits}`)).toBe('pass');
});

test.each([
  'holds = max(sqrt(-one), 0.0) == 0.0 && min(sqrt(-one), 1.0) == 1.0 && !(sqrt(-one) < one);',
  'holds = isnan(log2(-one)) && isnan(inversesqrt(-one)) && sqrt(-zero) == 0.0;',
  'holds = sqrt(infinity) == infinity && inversesqrt(infinity) == 0.0 && one / infinity == 0.0;',
  'holds = clamp(zero / zero, 0.0, 1.0) == 0.0 && max(infinity - one / (zero * one), 0.0) == 0.0;',
])('%s', (body) => {
  expect(outcome(body)).toBe('pass');
});

test('a precise root of infinity is infinity under fast math too', () => {
  const body = 'precise float root = sqrt(uintBitsToFloat(bits)); holds = floatBitsToUint(root) == bits;';
  expect(outcome(body, `uniform uint bits ${0x7f800000}`, true)).toBe('pass');
});

const slopeIs = (slope) => `holds = dFdxFine(sum) == ${slope}.0;`;

test.each([
  [
    'before a loop',
    `if (x % 2 == 1) discard; float sum = 0.0; for (int i = 0; i < three; i++) sum += x; ${slopeIs(3)}`,
  ],
  [
    'in a loop',
    `float sum = 0.0; for (int i = 0; i < three; i++) { if (x % 2 == 1) discard; sum += x; } ${slopeIs(3)}`,
  ],
  [
    'of the lanes that loop longest',
    `if (x % 2 == 1) discard; float sum = 0.0; for (int i = 0; i < 2 * x; i++) sum += one; ${slopeIs(2)}`,
  ],
  [
    'of the lanes that alone enter a loop',
    `if (x % 2 == 1) discard; float sum = 0.0; if (x % 2 == 1) for (int i = 0; i < three; i++) sum += one; ${slopeIs(3)}`,
  ],
  [
    'of lanes that would loop for ever',
    'if (x < 2) discard; float sum = x / 2; while (sum < 4.0) sum *= 2.0; holds = dFdyFine(sum) == 0.0;',
  ],
])('a derivative survives a discard %s', (_, body) => {
  expect(outcome(body)).toBe('pass');
});

test('only a value that may be a NaN is guarded, and under fast math only where it is precise', () => {
  const isGuarded = (statement, fastMath = false) => {
    const text = `#version 450\nuniform float u; in float v; out float o; void main() { ${statement} }`;
    const { shaders } = compile({ sources: [{ name: 'a.frag', text }], separable: true, target: 'vc4', fastMath });
    return shaders[0].assembly().includes('fmaxabs.setf');
  };
  expect(isGuarded('o = max(u, v);')).toBe(true);
  expect(isGuarded('o = max(u * v, sqrt(v * v + 1.0));')).toBe(false);
  expect(isGuarded('o = max(u, v);', true)).toBe(false);
  expect(isGuarded('precise float m = max(u, v); o = m;', true)).toBe(true);
});
