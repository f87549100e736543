import { expect, it } from 'vitest';
import { compile } from './index.js';

const text = `#version 450
  layout(local_size_x = 4) in;
  layout(set = 0, binding = 0) buffer Data { float values[]; };
  void main() { values[gl_LocalInvocationIndex] *= 2.5; }`;

it("reads back NIR text that holds the target's own intrinsics", () => {
  const sources = [{ name: 'a.comp', text }];
  const nir = compile({ sources, stopAt: 'nir' }).shaders[0].assembly();
  expect(nir).toContain('rdna3_load_argument');
  const again = compile({ sources: [{ name: 'a.nir', text: nir }], validate: true });
  expect(again.shaders[0].code).toEqual(compile({ sources }).shaders[0].code);
});

it.each(['a.comp', 'a.nir', 'a.spvasm'])('says that %s is not UTF-8', (name) => {
  const bytes = Buffer.from(`\ufeff${text}`, 'utf16le');
  expect(() => compile({ sources: [{ name, bytes }] })).toThrow(`${name}: error: this is not UTF-8 text`);
});

it('refuses to choose an entry point in GLSL', () => {
  const sources = [{ name: 'a.comp', text }];
  expect(() => compile({ sources, entryPoint: 'start' })).toThrow("starts at 'main', and not at 'start'");
  expect(compile({ sources, entryPoint: 'main' }).shaders).toHaveLength(1);
});

it("keeps a source's specialization to its own stage, which only its name tells", () => {
  const sourceOf = (name, output) => ({
    name,
    text: `#version 450
      layout(constant_id = 0) const float scale = 2.5;
      layout(location = 0) out vec4 color;
      void main() { ${output} = vec4(scale); }`,
  });
  const sources = [{ ...sourceOf('a.vert', 'gl_Position'), specialization: { 0: 7.5 } }, sourceOf('a.frag', 'color')];
  const [vertex, fragment] = compile({ sources, target: 'nir' }).shaders.map((shader) => shader.assembly());
  expect(vertex).toContain('const 7.5');
  expect(fragment).toContain('const 2.5');
});
