import { expect, it } from 'vitest';
import { compile } from './index.js';

const source = (name, lines, rest = {}) => ({ name, text: `#version 450\n${lines}\nvoid main() {}`, ...rest });
const compiled = (each) => compile({ sources: [each], target: 'nir', separable: true });

it.each([
  ['a.glsl', '#pragma shader_stage(compute)\nlayout(local_size_x = 1) in;', 'compute'],
  ['a.vert', '#pragma shader_stage ( fragment )\n#pragma shader_stage(fragment)', 'fragment'],
  ['a.vert', '#if 0\n#pragma shader_stage(fragment)\n#endif', 'vertex'],
])('%s with %j is a %s shader', (name, lines, stage) => {
  expect(compiled(source(name, lines)).shaders[0].stage).toBe(stage);
});

it.each([
  ['#pragma shader_stage(pixel)', 'expected one of vertex'],
  ['#pragma shader_stage(vertex)\n#pragma shader_stage(fragment)', 'names another stage'],
  ['int a;\n#pragma shader_stage(vertex)', 'before all code'],
])('refuses %j', (lines, message) => expect(() => compiled(source('a.glsl', lines))).toThrow(message));

it('yields to a stage that is given, with a warning', () => {
  const { shaders, warnings } = compiled(source('a.glsl', '#pragma shader_stage(vertex)', { stage: 'fragment' }));
  expect(shaders[0].stage).toBe('fragment');
  expect(warnings).toMatchObject([{ message: expect.stringContaining('this pragma has no effect') }]);
});

it("applies the source's own specialization", () => {
  const lines = '#pragma shader_stage(compute)\nlayout(local_size_x_id = 0) in;';
  const sized = (name) => compiled(source(name, lines, { specialization: { 0: 37 } })).shaders[0].assembly();
  expect(sized('a.glsl')).toContain('37');
});
