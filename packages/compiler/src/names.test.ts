import { describe, expect, it } from 'vitest';
import { compile } from './index.js';

const fragment = (declarations, value) =>
  `#version 450\n${declarations}\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(${value}); }`;

const uses = {
  'a macro': fragment('#ifdef NAME\n#error\n#endif\n#define NAME(x) x', 'NAME(2)'),
  'a macro parameter': fragment('#define F(NAME) NAME\n#if NAME + 0\n#error\n#endif', 'F(2)'),
  'a variable': fragment('float NAME = 2.0;', 'NAME'),
  'a uniform': fragment('uniform float NAME;', 'NAME'),
  'an input': fragment('in float NAME;', 'NAME'),
  'a sampler': fragment('uniform sampler2D NAME;', 'texture(NAME, vec2(0))'),
  'a function': fragment('float NAME(float x) { return x + gl_FragCoord.x; }', 'NAME(1.0)'),
  'a structure': fragment('struct NAME { float x; }; uniform NAME s;', 's.x'),
  'a member': fragment('struct S { float NAME; }; uniform S s;', 's.NAME'),
  'a block': fragment('uniform NAME { float x; };', 'x'),
  'a block instance': fragment('buffer B { float x; } NAME;', 'NAME.x'),
  'a constant': fragment('layout(constant_id = 1) const float NAME = 2.0;', 'NAME'),
};

const refusals = {
  'a variable': { text: fragment('', 'NAME') },
  'a function': { text: fragment('', 'NAME(1)') },
  'a type': { text: fragment('NAME x;', '1') },
  'a member': { text: fragment('struct S { float x; } s;', 's.NAME') },
  'a layout qualifier': { text: fragment('layout(NAME) in;', '1') },
  'an extension': { text: fragment('#extension NAME : require', '1') },
  'a directive': { text: fragment('#NAME', '1') },
  'a pass': { passes: 'NAME' },
  'a pass option': { passes: 'opt-licm{NAME=1}, default' },
  'the value of a pass option': {
    text: fragment('uniform sampler2DShadow s;', 'texture(s, vec3(0))'),
    passes: 'prepare, lower-texture-projection, lower-texture-shadow{comparison=NAME}, default',
  },
  'a target': { target: 'NAME' },
  'a NIR opcode': { text: 'nir 1\nshader vertex vulkan\nfunction @main() {\n%a:32 = NAME\n}' },
  'a NIR attribute': { text: 'nir 1\nshader vertex vulkan {NAME=1}\nfunction @main() {\n}' },
  'a SPIR-V opcode': { text: 'OpCapability Shader\nNAME' },
  'a SPIR-V enumerant': { text: 'OpCapability NAME' },
};

describe.each(['__proto__', 'constructor', 'toString'])('the name %s', (name) => {
  const plain = 'plainname';
  const outputs = (text) => {
    const sources = [{ name: 'a.frag', text }];
    const nir = compile({ sources, passes: [], stopAt: 'nir' }).shaders[0].assembly();
    const spirv = compile({ sources, target: 'spirv', optimize: false }).shaders[0];
    const again = [
      { name: 'a.nir', text: nir },
      { name: 'a.spv', bytes: spirv.code },
      { name: 'a.spvasm', text: spirv.assembly() },
    ];
    const programs = [...sources, ...again].map((source) => compile({ sources: [source] }));
    return JSON.stringify([nir, programs.map(({ reflection, shaders }) => [reflection, shaders[0].assembly()])]);
  };

  it.each(Object.entries(uses))('can be that of %s, in GLSL, NIR text, SPIR-V and reflection', (_, text) => {
    const expected = outputs(text.replaceAll('NAME', plain)).replaceAll(plain, name);
    expect(outputs(text.replaceAll('NAME', name))).toBe(expected);
  });

  it('can be that of a macro which the caller defines', () => {
    const sources = [{ name: 'a.frag', text: fragment('', name) }];
    expect(compile({ sources, defines: { [name]: '4.0' }, stopAt: 'nir' }).shaders[0].assembly()).toContain('4.0');
  });

  it.each(Object.entries(refusals))('is unknown as %s', (_, template) => {
    const { text = fragment('', '1'), ...options } = JSON.parse(JSON.stringify(template).replaceAll('NAME', name));
    expect(() => compile({ sources: [{ name: 'a.frag', text }], ...options })).toThrow(
      expect.objectContaining({ name: 'CompileError', message: expect.stringContaining(name) }),
    );
  });
});
