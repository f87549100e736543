import { describe, expect, it } from 'vitest';
import { toSpirv } from './test-support/spirv-text.js';

/** A module from GLSL, and those that it gives in turn, as SPIR-V and as NIR text. */
function roundTrips(source, options) {
  const { env } = options;
  const first = toSpirv(source, options);
  const { text } = toSpirv(source, { ...options, options: { stopAt: 'nir' } });
  return [first, toSpirv(first.code, { name: 'a.spv', env }), toSpirv(Buffer.from(text), { name: 'a.nir', env })];
}

describe('a control', () => {
  it.each([
    ['[[unroll]] for (int i = 0; i < 4; i++) v[i]++;', 'OpLoopMerge', 'Unroll'],
    ['[[dont_unroll]] while (v[0] < 9) v[v[1]]++;', 'OpLoopMerge', 'DontUnroll'],
    ['for (int i = 0; i < 4; i++) v[i]++;', 'OpLoopMerge', 'None'],
    ['[[flatten]] if (v[0] > 0) v[1] = 2;', 'OpSelectionMerge', 'Flatten'],
    ['int x = v[0]; [[branch]] if (x > 0) x *= 3; v[1] = x;', 'OpSelectionMerge', 'DontFlatten'],
    ['[[dont_flatten]] switch (v[0]) { case 1: v[1] = 2; }', 'OpSelectionMerge', 'DontFlatten'],
  ])('survives in %s', (body, merge, control) => {
    const source = `layout(binding = 0) buffer B { int v[]; }; void main() { ${body} }`;
    for (const { operandsOf } of roundTrips(source, { extensions: ['EXT_control_flow_attributes'] })) {
      expect(operandsOf(merge).map((operands) => operands.split(' ').at(-1))).toEqual([control]);
    }
  });
});

it.each([
  ['unroll, dependency_length(2), peel_count(3)', 'vulkan1.2', 'Unroll|DependencyLength|PeelCount 2 3'],
  [
    'max_iterations(9), min_iterations(1 + 1), dependency_infinite',
    'vulkan1.2',
    'DependencyInfinite|MinIterations|MaxIterations 2 9',
  ],
  ['dont_unroll, partial_count(2), iteration_multiple(4)', 'vulkan1.2', 'DontUnroll|IterationMultiple 4'],
  ['dependency_length(2), peel_count(3)', 'vulkan1.1', 'DependencyLength 2'],
  ['dependency_infinite', 'vulkan1.0', 'None'],
])('keeps of [[%s]] what %s has', (attributes, env, control) => {
  const source = `layout(binding = 0) buffer B { int v[]; }; void main() { [[${attributes}]] while (v[0] < 9) v[v[1]]++; }`;
  for (const { operandsOf } of roundTrips(source, { extensions: ['EXT_control_flow_attributes2'], env })) {
    expect(operandsOf('OpLoopMerge')[0].replace(/%\w+ /g, '')).toBe(control);
  }
});

describe('RelaxedPrecision', () => {
  const relaxedOps = ({ text }) =>
    [...text.matchAll(/(%\w+) = Op(\w+)/g)]
      .filter(([, id, op]) => op !== 'Variable' && text.includes(`OpDecorate ${id} RelaxedPrecision`))
      .map(([, , op]) => op);

  it.each([
    ['mediump vec4 t = texture(low, h.xy); o = t * t;', ['ImageSampleImplicitLod', 'FMul']],
    ['o = texture(high, m.xy) * m;', []],
    ['o = texture(low, h.xy * h.zw);', ['ImageSampleImplicitLod']],
    ['o = m * m + h;', ['FMul']],
    ['o = sqrt(m + 3.0);', ['FAdd', 'ExtInst']],
    ['const highp float big = 4096.0; o = m + 2.0 * big;', []],
    ['highp vec4 x = m; x *= m; o = x;', []],
    ['o = vec4(i * i - 3);', ['IMul', 'IAdd']],
    ['o = vec4(i * int(h.x), bitCount(i), 0, 0);', []],
    ['highp int x = int(h.x) + 1; mediump int y = x; o = vec4(y + 2);', []],
    ['o = s.low * s.low + s.high;', ['FMul']],
  ])('is in %s on %j', (body, expected) => {
    const source = `layout(binding = 0) uniform mediump sampler2D low; layout(binding = 1) uniform highp sampler2D high;
      layout(location = 0) in mediump vec4 m; layout(location = 1) in highp vec4 h; layout(location = 0) out vec4 o;
      layout(location = 2) flat in mediump int i; layout(binding = 2) uniform S { mediump vec4 low; vec4 high; } s;
      void main() { ${body} }`;
    for (const module of roundTrips(source, { name: 'a.frag' })) expect(relaxedOps(module)).toEqual(expected);
  });

  it('stays on members, and keeps the sign by which an integer is extended', () => {
    const source = `layout(binding = 0) buffer B { int high; mediump uint low; }; void main() { high = int(low + low * low); }`;
    for (const { text, operandsOf } of roundTrips(source, {})) {
      expect(operandsOf('OpMemberDecorate').filter((each) => each.includes('Relaxed'))).toEqual([
        '%B 1 RelaxedPrecision',
      ]);
      expect(text).toContain(`${operandsOf('OpIAdd')[0].split(' ')[0]} = OpTypeInt 32 0`);
    }
  });
});
