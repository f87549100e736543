import { compile } from '@tepui/compiler';
import { createRdna3Device } from '@tepui/simulator';
import { describe, expect, it } from 'vitest';
import { bisect, reduce, verify } from './index.js';
import planted from './test-support/planted-bugs.js';

const plugins = [planted];
const vertex = `#version 450
  layout(binding = 0) uniform Camera { mat4 view, projection; vec3 light; int steps; };
  layout(location = 0) in vec3 position;
  layout(location = 1) in ivec2 cell;
  layout(location = 0) out vec3 toLight;
  layout(location = 1) flat out int tile;
  void main() {
    gl_Position = projection * view * vec4(position, 1);
    toLight = light - position;
    tile = (cell.x >> 1) + cell.y * steps;
  }`;
const fragment = `#version 450
  layout(binding = 1) uniform sampler2D albedo;
  layout(binding = 2) buffer Totals { uint shaded; };
  layout(location = 0) in vec3 toLight;
  layout(location = 1) flat in int tile;
  layout(location = 0) out vec4 color;
  float falloff(vec3 v) { return 3.0 / (1.0 + sqrt(dot(v, v))); }
  void main() {
    vec3 sum = vec3(0);
    for (int i = 0; i < min(tile, 3); i++) sum += texture(albedo, toLight.xy * 0.1 + vec2(i, 0) * 0.3).rgb;
    if (toLight.z > 0.2) atomicAdd(shaded, 2);
    color = vec4(sum * falloff(toLight) + fract(toLight * 7.0), tile);
  }`;
const sources = [
  { name: 'a.vert', text: vertex },
  { name: 'a.frag', text: fragment },
];
const pipelineWith = (bug) => `specialize, prepare, lower-access, ${bug}, optimize`;

describe('verify', () => {
  it.each(['rdna3', 'spirv'])('blames no pass of the %s pipeline', (target) => {
    const { fault, checked } = verify({ sources, target });
    expect(fault).toBeUndefined();
    expect(checked).toBeGreaterThan(5);
  });

  it.each([
    ['an index out of bounds', 'out_[i] = table[i];'],
    ['a race', 'out_[0] = float(i + 1); out_[i + 1] = out_[0];'],
  ])('permits what %s leaves undefined', (_, body) => {
    const text = `#version 450
      layout(local_size_x = 4) in;
      layout(binding = 0) uniform U { float table[2]; float beyond; };
      layout(binding = 1) buffer B { float out_[]; };
      void main() { uint i = gl_LocalInvocationIndex; ${body} }`;
    expect(verify({ sources: [{ name: 'a.comp', text }] }).fault?.problem).toBeUndefined();
  });

  it('says how far it got', () => {
    expect(verify({ sources }).stopped).toContain('does not implement');
    expect(verify({ sources, target: 'nir' }).stopped).toBeUndefined();
  });
});

it.each(planted.passes.map(({ passName }) => passName))('blames and reduces the planted bug %s', (bug) => {
  const { pass, instructions, text } = reduce({ sources, plugins, passes: pipelineWith(bug) });
  expect(pass).toBe(bug);
  expect(instructions).toBeLessThanOrEqual(25);
  const reproducer = [{ name: 'reduced.nir', text }];
  expect(verify({ sources: reproducer, plugins }).fault.pass.name).toBe(bug);
  expect(verify({ sources: reproducer, passes: 'clean-up' }).fault).toBeUndefined();
});

describe('bisect', () => {
  const text =
    '#version 450\nlayout(local_size_x = 1) in;\nlayout(binding = 0) buffer B { int x; };\nvoid main() { x >>= 1; }';
  const halves = (passes, expected) => (device) => {
    const words = Int32Array.of(-8);
    const program = compile({
      sources: [{ name: 'a.comp', text }],
      api: 'vulkan',
      plugins,
      passes,
      ...device.compileOptions(),
    });
    const descriptors = [{ set: 0, binding: 0, index: 0, buffer: new Uint8Array(words.buffer) }];
    try {
      device.load(program).dispatch({ descriptors, workgroups: [1, 1, 1] });
    } catch {
      return false;
    }
    return words[0] === expected;
  };

  it('names the pass, and shows its change', () => {
    const { pass, change } = bisect(createRdna3Device(), halves('prepare, lost-sign, default', -4));
    expect(pass).toBe('lost-sign');
    expect(change).toMatch(/^-.* = ishr [^]*^\+.* = ushr /m);
  });

  it('says where to look when no pass is to blame', () => {
    expect(bisect(createRdna3Device(), halves('prepare', 5)).reason).toContain('before any NIR pass');
    expect(bisect(createRdna3Device(), halves('specialize, prepare, lower-access', -4)).reason).toContain(
      'suspect the back end',
    );
  });
});
