import { expect, test } from 'vitest';
import { compile } from './compile.js';
import { compileOnDemand } from './on-demand.js';

const text = `#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; };
void main() { values[gl_GlobalInvocationID.x] *= 2.0; }`;
const glsl = [{ name: 'a.comp', text }];

test.each([undefined, 'spirv', 'nir'])('gives the code that compile() does for the target %s', async (target) => {
  const spirv = [{ name: 'a.spv', bytes: compile({ sources: glsl, target: 'spirv' }).shaders[0].code }];
  for (const sources of [glsl, spirv]) {
    const { shaders } = await compileOnDemand({ sources, target });
    expect(shaders[0].code).toEqual(compile({ sources, target }).shaders[0].code);
  }
});

test('takes a pipeline that names passes on GLSL IR', async () => {
  const options = { sources: glsl, passes: 'early-lowering, default' };
  expect((await compileOnDemand(options)).shaders[0].code).toEqual(compile(options).shaders[0].code);
});

test('suggests a target that it had not loaded', async () => {
  await expect(compileOnDemand({ sources: glsl, target: 'spriv' })).rejects.toMatchObject({
    diagnostics: [{ notes: [{ message: "did you mean 'spirv'?" }] }],
  });
});
