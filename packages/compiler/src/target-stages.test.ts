import { expect, test } from 'vitest';
import { compile } from './index.js';

const empty = (stage) => ({ name: `${stage}.nir`, text: `nir 1\nshader ${stage} vulkan\nfunction @main() {\n}\n` });

test.each(['rdna3', 'vc4', 'i965'])('%s refuses a stage that it lacks by name', (target) => {
  expect(() => compile({ sources: [empty('closest-hit')], target })).toThrow(
    `the ${target} target has no closest-hit stage`,
  );
});

test.each([
  ['vertex', 'mesh', 'mesh and vertex shaders cannot be linked together'],
  ['miss', 'fragment', 'miss and fragment shaders cannot be linked together'],
  ['mesh', 'miss', 'miss and mesh shaders cannot be linked together'],
])('no pipeline has a %s and a %s shader', (a, b, message) => {
  expect(() => compile({ sources: [empty(a), empty(b)], target: 'nir' })).toThrow(message);
});
