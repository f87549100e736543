import { parseShader, printShader } from '@tepui/nir';
import { expect, it } from 'vitest';
import { compile } from './index.js';

const shader = (type) => `nir 1
shader compute vulkan {workgroupSize=[32, 1, 1]}
var private @a: [2]${type}
var private @b: [2]${type}
function @main() {
  %0 = deref_var @a
  %1 = deref_var @b
  copy_deref %0, %1
  copy_deref %1, %0
}
`;
const specialized = 'cooperative-matrix<float, 3, {kind=constant, bitSize=32, value=8, id=5}, 16, 2>';
const compiled = (text, options) => compile({ sources: [{ name: 'a.nir', text }], validate: true, ...options });

it.each([specialized, 'tensor-view<2, false, 1, 0>'])('prints %s as it was read', (type) => {
  expect(printShader(parseShader(shader(type)))).toContain(`@a: [2]${type}`);
});

it('refuses a type that lacks a parameter', () => {
  expect(() => parseShader(shader('tensor-layout<2>'))).toThrow("'tensorLayoutNV' takes dimensions, clampMode");
});

it('specializes a parameter', () => {
  const { shaders } = compiled(shader(specialized), { target: 'nir', specialization: { 5: 32 } });
  expect(shaders[0].assembly()).toContain('cooperative-matrix<float, 3, 32, 16, 2>');
});

it.each(['rdna3', 'vc4', 'i965'])('%s refuses a type that it lacks by name', (target) => {
  expect(() => compiled(shader('tensor-layout<2, 0>'), { target })).toThrow(
    `the ${target} target has no cooperative matrices, which 'tensorLayoutNV<2, 0>' needs`,
  );
});

it('refuses an intrinsic that the target lacks by name', () => {
  const text = 'nir 1\nshader fragment vulkan\nfunction @main() {\n  %0:32x2 = shader_clock\n}\n';
  expect(() => compiled(text, { target: 'vc4' })).toThrow("the vc4 target has no clocks, which 'shader_clock' needs");
});
