import { describe, expect, it } from 'vitest';
import { toSpirv } from './test-support/spirv-text.js';

/** A module from GLSL, and those that it gives in turn, as SPIR-V and as NIR text. */
function roundTrips(source, options) {
  const first = toSpirv(source, options);
  const { text } = toSpirv(source, { ...options, options: { stopAt: 'nir' } });
  return [first, toSpirv(first.code, { name: 'a.spv' }), toSpirv(Buffer.from(text), { name: 'a.nir' })];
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
  ])('is in %s on %j', (body, expected) => {
    const source = `layout(binding = 0) uniform mediump sampler2D low; layout(binding = 1) uniform highp sampler2D high;
      layout(location = 0) in mediump vec4 m; layout(location = 1) in highp vec4 h; layout(location = 0) out vec4 o;
      void main() { ${body} }`;
    for (const module of roundTrips(source, { name: 'a.frag' })) expect(relaxedOps(module)).toEqual(expected);
  });
});
