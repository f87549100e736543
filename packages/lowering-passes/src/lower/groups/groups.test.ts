import { parseShader, printShader, validateShader } from '@tepui/nir';
import { describe, expect, test } from 'vitest';
import { capturedWords, lowerGroupOutput, lowerMergedInputs, lowerPatchIo, sizeGroups } from '../../index.js';

const shader = (stage, info, body = '', variables = '') =>
  parseShader(
    `nir 1\nshader ${stage} vulkan {${info}}\n${variables}\nfunction @main() {\n%zero:32 = const 0\n${body}\n}`,
  );

const stores = (count) =>
  Array.from({ length: count }, (_, i) => `store_output %zero, %zero {location=${i}, range=1}`).join('\n');

function lowered(shaders, options = {}) {
  for (const pass of [sizeGroups(options), lowerPatchIo(), lowerGroupOutput(), lowerMergedInputs()])
    pass.run(shaders, { isLegal: () => true });
  shaders.forEach(validateShader);
  return shaders;
}

const geometry = (info, outputs = 1) =>
  shader('geometry', `inputPrimitive=triangles, outputPrimitive=points, ${info}`, `${stores(outputs)}\nemit_vertex`);

describe('the group of a geometry shader', () => {
  test.each([
    ['outputVertices=3', 1, [85, 1, 255]],
    ['outputVertices=4, invocations=5', 1, [12, 5, 240]],
    ['outputVertices=0', 1, [128, 1, 128]],
    ['outputVertices=100, invocations=3', 1, [1, 1, 100]],
    ['outputVertices=8, invocations=32', 32, [1, 1, 8]],
  ])('with %s and %i outputs has these primitives, invocations and lanes: %j', (modes, outputs, expected) => {
    const [{ info }] = lowered([geometry(modes, outputs)]);
    expect([info.groupPrimitives, info.groupInvocations, info.groupLanes]).toEqual(expected);
    expect(info.sharedSize).toBeLessThanOrEqual(32768);
  });

  test.each([
    ['outputVertices=257', 1, 'needs 257 output vertices, and the limit is 256'],
    ['outputVertices=1, invocations=33', 1, 'needs 33 invocations, and the limit is 32'],
    ['outputVertices=256', 16, 'bytes of shared memory, and the limit is 65536'],
  ])('cannot have %s and %i outputs', (modes, outputs, message) => {
    expect(() => lowered([geometry(modes, outputs)])).toThrow(message);
  });
});

describe('tessellation', () => {
  const program = () => [
    shader('vertex', '', stores(3)),
    shader('tess-control', 'tessPrimitive=quads', '%v:32 = load_per_vertex_input %zero, %zero {location=1, range=1}'),
    shader('tess-eval', 'outputVertices=4'),
  ];

  test('passes on only what is read, in a subgroup of whole patches, with the modes of either shader', () => {
    const [vertex, control, evaluation] = lowered(program(), { patchVertices: 5 });
    expect(printShader(vertex).match(/store_\w+/g)).toEqual(['store_shared']);
    expect(control.info).toMatchObject({ patchVertices: 5, outputVertices: 4, groupPrimitives: 6, groupLanes: 30 });
    expect(evaluation.info).toMatchObject({ patchVertices: 4, tessPrimitive: 'quads' });
  });

  test('is lowered only once', () => {
    const shaders = lowered(program());
    const once = shaders.map((each) => printShader(each));
    expect(lowered(shaders).map((each) => printShader(each))).toEqual(once);
  });
});

test('captured words follow the components, and a double is aligned to eight bytes', () => {
  const variables = `struct $S {\n a: float\n b: dvec3\n}\nvar output @s: $S {location=2, xfbBuffer=1, xfbOffset=8}`;
  const words = capturedWords(shader('vertex', 'xfbStrides=[0, 40]', '', variables));
  expect(words.map(({ place, component, offset }) => `${place}.${component}@${offset}`).join(' ')).toBe(
    '2.0@8 3.0@16 3.1@20 3.2@24 3.3@28 4.0@32 4.1@36',
  );
});
