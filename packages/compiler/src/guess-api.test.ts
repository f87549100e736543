import { lowerClipPlanes } from '@tepui/lowering-passes';
import { describe, expect, it } from 'vitest';
import { compile } from './index.js';

const source = (name, text) => ({ name, text: `#version 450\n${text}` });
const fragment = (declarations, colour = 'vec4(1)') =>
  source('a.frag', `${declarations}\nlayout(location = 0) out vec4 o; void main() { o = ${colour}; }`);
const build = (sources, options) => compile({ sources: [sources].flat(), target: 'spirv', validate: true, ...options });
const places = ({ reflection }) => reflection.resources.map(({ name, set, binding }) => `${name} ${set}.${binding}`);

const tinted = fragment(
  'layout(binding = 0) uniform Tint { vec4 tint; }; layout(binding = 1) uniform sampler2D picture;',
  'tint * texture(picture, vec2(0))',
);

describe('with no API given,', () => {
  it.each([
    ['a block and a sampler', tinted],
    [
      'bindings with gaps, and one that is unused',
      fragment(
        'layout(binding = 9) uniform sampler2D a; layout(binding = 4) uniform sampler2D b;',
        'texture(a, vec2(0))',
      ),
    ],
    [
      'two buffers at one binding',
      fragment('layout(binding = 2) buffer A { vec4 a; }; layout(binding = 2) buffer B { vec4 b; };', 'a + b'),
    ],
    [
      'two types of sampler at one binding',
      fragment(
        'layout(binding = 0) uniform sampler2D a[4]; layout(binding = 0) uniform samplerCube b[4];',
        'texture(a[0], vec2(0)) + texture(b[1], vec3(1))',
      ),
    ],
    [
      'arrays that OpenGL would overlap',
      fragment(
        'layout(binding = 0) uniform sampler2D a[40]; layout(binding = 1) uniform sampler2D b;',
        'texture(a[3], vec2(0))',
      ),
    ],
    ["a binding past OpenGL's limit", fragment('layout(binding = 5000) uniform U { vec4 u; };', 'u')],
    ['a buffer that names no packing', fragment('layout(binding = 0) buffer B { float v[]; };', 'vec4(v[3])')],
    [
      'the origin that Vulkan has anyway',
      fragment(
        'layout(origin_upper_left) in vec4 gl_FragCoord; layout(binding = 0) uniform U { vec4 u; };',
        'gl_FragCoord * u',
      ),
    ],
    [
      'attributes of two locations',
      source(
        'a.vert',
        'layout(location = 0) in dvec4 a; layout(location = 2) in vec4 b; void main() { gl_Position = vec4(a) + b; }',
      ),
    ],
    [
      'like-named blocks at different bindings',
      [
        source('a.vert', 'layout(binding = 0) uniform UBO { mat4 m; } ubo; void main() { gl_Position = ubo.m[0]; }'),
        fragment('layout(binding = 1) uniform UBO { vec4 c; } ubo;', 'ubo.c'),
      ],
    ],
  ])('a program with %s gives the modules that it gives for Vulkan', (_, sources) => {
    const [guessed, told] = [build(sources), build(sources, { api: 'vulkan' })];
    expect(places(guessed)).toEqual(places(told));
    expect(guessed.shaders.map((shader) => shader.assembly())).toEqual(told.shaders.map((shader) => shader.assembly()));
    expect(guessed.warnings).toEqual([]);
  });

  it("a program that suits both still has OpenGL's units and uniform locations", () => {
    const { reflection } = build(tinted);
    expect(reflection.api).toBe('opengl');
    expect(reflection.resources).toMatchObject([{ unit: 0 }, { unit: 1, locations: [0] }]);
  });

  it('a loose uniform takes binding 0, whether the source or a pass declares it', () => {
    const loose = fragment('uniform vec4 c; layout(binding = 0) uniform sampler2D s;', 'c * texture(s, vec2(0))');
    expect(places(build(loose))).toEqual([' 0.0', 's 0.1']);
    const vertex = source('a.vert', 'layout(binding = 0) uniform U { vec4 u; }; void main() { gl_Position = u; }');
    expect(places(build(vertex, { beforeLink: [lowerClipPlanes({ enabled: 1 })] }))).toEqual([' 0.0', 'U 0.1']);
  });

  it('two kinds of resource at one binding are parted, with a warning', () => {
    const result = build({ ...tinted, text: tinted.text.replace('binding = 1', 'binding = 0') });
    expect(places(result)).toEqual(['Tint 0.1', 'picture 0.2']);
    expect(result.warnings).toMatchObject([
      { message: expect.stringContaining('binding 0 has resources of two kinds') },
    ]);
  });

  it('a source that is written for both is read for the API of the target, with a warning', () => {
    const both = fragment(
      '#ifdef VULKAN\nlayout(set = 2, binding = 3)\n#endif\nuniform sampler2D s;',
      'texture(s, vec2(0))',
    );
    const [spirv, machine] = ['spirv', 'rdna3'].map((target) => build(both, { target }));
    expect([places(spirv), places(machine)]).toEqual([['s 2.3'], ['s 0.1']]);
    expect(spirv.warnings[0].message).toContain('is read for Vulkan');
    expect(machine.warnings[0].message).toContain('is read for OpenGL');
  });

  it("a program that suits neither gets OpenGL's errors", () => {
    const vertex = source('a.vert', 'uniform U { vec4 a; }; void main() { gl_Position = a; }');
    expect(() => build([vertex, fragment('uniform U { vec3 a; };')])).toThrow("has a member 'a'");
  });
});

it('numbers the resources of a program that is said to be for OpenGL, in order', () => {
  expect(places(build(tinted, { api: 'opengl' }))).toEqual(['Tint 0.1', 'picture 0.2']);
});
