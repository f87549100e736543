import { describe, expect, it } from 'vitest';
import { compile } from './index.js';

function link(sources, options = {}) {
  const named = Object.entries(sources).map(([suffix, text]) => ({
    name: `a.${suffix}`,
    text: `#version 450 compatibility\n${text}`,
  }));
  return compile({ sources: named, target: 'nir', validate: true, ...options });
}
const places = (variables) => Object.fromEntries(variables.filter((v) => !v.builtin).map((v) => [v.name, v.location]));

describe('locations', () => {
  it('matches varyings by name around the explicit ones, and drops what nothing reads', () => {
    const { stages } = link({
      vert: 'out float unread; out mat2 m; layout(location = 1) out vec4 x; out float f; void main() { unread = 1; }',
      frag: 'in float f; layout(location = 1) in vec4 y; in mat2 m; out vec4 c; void main() { c = y + f + m[1].x; }',
    }).reflection;
    expect(places(stages[0].outputs)).toEqual({ f: 0, x: 1, m: 2 });
    expect(places(stages[1].inputs)).toEqual({ f: 0, y: 1, m: 2 });
  });

  it('gives stages that are compiled apart the same layout', () => {
    const [vertex] = link({ vert: 'out vec4 b, a; void main() { b = vec4(1); }' }).reflection.stages;
    const [fragment] = link({ frag: 'in vec4 a, b; void main() { gl_FragColor = b; }' }).reflection.stages;
    expect(places(fragment.inputs)).toEqual(places(vertex.outputs));
  });

  it('makes room for the second half of a wide attribute', () => {
    const vert =
      'layout(location = 0) in dvec4 d; layout(location = 1) in vec4 v; void main() { gl_Position = vec4(d) + v; }';
    expect(places(link({ vert }).reflection.stages[0].inputs)).toEqual({ d: 0, v: 2 });
  });
});

describe('OpenGL resources', () => {
  const sources = {
    vert: `uniform float scale = 2.0; uniform vec4 unused;
      layout(std140, binding = 3, row_major) uniform Camera { vec3 eye; mat3x2 view[2]; };
      void main() { gl_Position = vec4(eye * scale, view[1][0].x); }`,
    frag: `uniform float scale; struct Light { vec3 color; sampler2D map; };
      layout(location = 0) uniform Light lights[2];
      layout(binding = 1, offset = 8) uniform atomic_uint hits;
      struct Item { vec2 at; float size; }; layout(std430) buffer Items { Item items[]; };
      void main() {
        gl_FragColor = texture(lights[1].map, items[atomicCounterIncrement(hits)].at) * lights[0].color.x * scale;
      }`,
  };
  const { resources } = link(sources).reflection;
  const find = (key) => resources.find(({ name, holds }) => (holds ?? name) === key);

  it('gathers the active loose uniforms of all stages in one buffer', () => {
    expect(find('loose-uniforms')).toMatchObject({ set: 0, binding: 0, stages: ['vertex', 'fragment'] });
    expect(find('loose-uniforms').block.members).toEqual([
      { name: 'scale', type: 'float', offset: 0, location: 4, initialWords: [0x40000000] },
      { name: 'lights[0].color', type: 'vec3', offset: 16, location: 0 },
      { name: 'lights[1].color', type: 'vec3', offset: 32, location: 2 },
    ]);
  });

  it('describes blocks, opaque fields and counters', () => {
    expect(find('Camera')).toMatchObject({ kind: 'uniform-buffer', unit: 3, block: { size: 80 } });
    expect(find('Camera').block.members[1]).toMatchObject({
      offset: 16,
      arrayStride: 32,
      matrixStride: 16,
      rowMajor: true,
    });
    expect(find('Items').block.members[1]).toMatchObject({
      name: 'items[0].size',
      offset: 8,
      topLevelArray: { length: 0, stride: 16 },
    });
    expect(find('lights.map')).toMatchObject({ kind: 'combined-sampler', count: 2, locations: [1, 3] });
    expect(find('atomic-counters')).toMatchObject({ unit: 1, block: { size: 12 } });
    expect(new Set(resources.map(({ binding }) => binding)).size).toBe(5);
  });

  it('links its own NIR text to the same interface', () => {
    const first = link(sources, { passes: [], stopAt: 'nir' });
    const text = first.shaders.map((shader) => shader.assembly()).join('');
    expect(compile({ sources: [{ name: 'a.nir', text }], target: 'nir' }).reflection).toEqual(first.reflection);
  });

  it("holds a program to the driver's limits", () => {
    expect(() => link(sources, { resourceLimits: { samplers: 1 } })).toThrow(
      'the fragment shader needs 2 samplers, but the limit is 1',
    );
    const comp = 'layout(local_size_x = 1) in; shared vec4 s[5000]; void main() { s[1].x = 1; }';
    expect(() => link({ comp })).toThrow('needs 80000 shared bytes, but the limit is 65536');
  });
});

it('refuses a local array that is too large for the scratch memory of RDNA3', () => {
  const frag = 'flat in int i; void main() { float a[100000]; a[i] = 1; gl_FragColor = vec4(a[i + 1]); }';
  expect(() => link({ frag }, { target: 'rdna3' })).toThrow('needs 400000 bytes of scratch memory');
});

it('gives a loose uniform the binding of the buffer that holds it', () => {
  const text =
    'uniform vec4 a; uniform sampler2D s; uniform vec4 b; void main() { gl_FragColor = a * texture2D(s, b.xy); }';
  const { shaders, reflection } = compile({ sources: [{ name: 'a.frag', text }], passes: 'prepare', stopAt: 'nir' });
  const uniforms = shaders[0].nir.variables.filter(({ mode }) => mode === 'uniform');
  expect(Object.fromEntries(uniforms.map(({ name, binding }) => [name, binding]))).toEqual({ a: 0, s: 1, b: 0 });
  expect(reflection.resources).toMatchObject([
    { holds: 'loose-uniforms', binding: 0 },
    { name: 's', binding: 1 },
  ]);
});
