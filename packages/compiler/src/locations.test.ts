import { describe, expect, it } from 'vitest';
import { compile } from './compile.js';

const text = `#version 450
#include "wave.glsl"
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
  float x = exp2(uv.x);
  while (x < uv.y)
    x = wave(x);
  color = vec4(x);
}`;
const include = () => ({ name: 'wave.glsl', text: 'float wave(float x) {\n  return log2(x);\n}' });
const options = { sources: [{ name: 'a.frag', text }], include, separable: true };

describe.each([
  ['rdna3', /v_exp_f32/, /v_log_f32/],
  ['vc4', /sfu_exp/, /sfu_log/],
  ['i965', /exp/, /log/],
  ['spirv', /Exp2/, /Log2/],
])('on %s', (target, exponential, logarithm) => {
  const [plain] = compile({ ...options, target }).shaders;
  const [shader] = compile({ ...options, target, locations: true }).shaders;

  it('leads from each instruction to its file and line', () => {
    const lines = shader.assembly().split('\n');
    const instructions = lines.filter((line) => !/^$|^;|:$/.test(line));
    expect(shader.locations).toHaveLength(instructions.length);
    const placesOf = (pattern) =>
      shader.locations[instructions.findIndex((line) => pattern.test(line))].map(({ file, line }) => `${file}:${line}`);
    expect(placesOf(exponential)).toContain('a.frag:6');
    expect(placesOf(logarithm)).toContain('wave.glsl:2');
  });

  it('gives the same code, and no locations unless it is asked', () => {
    expect([plain.code, plain.locations]).toEqual([shader.code, undefined]);
  });
});

it.each([
  ['a stage', 'a.comp', 'layout(local_size_x = 1) in;\nvoid main() {}', 'vc4', 3],
  ['an output', 'a.frag', 'in float x; out ivec4 c;\nvoid main() {\nif (x > 0) c = ivec4(x);\n}', 'vc4', 4],
  [
    'scratch memory',
    'a.frag',
    'flat in int i; out vec4 c;\nvoid main() { vec4 a[99999]; a[i] = vec4(i); c = a[i / 2]; }',
    'rdna3',
    3,
  ],
])("gives a back end's error about %s a line", (_, name, code, target, line) => {
  const sources = [{ name, text: `#version 450\n${code}` }];
  expect(() => compile({ sources, target, separable: true })).toThrow(new RegExp(`^${name}:${line}:\\d+: error`));
});
