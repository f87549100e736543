import { decodeFloat, parseShader } from '@tepui/nir';
import { Interpreter } from '@tepui/nir/interpreter';
import { describe, expect, it } from 'vitest';
import { applyPass } from '../arithmetic/test-support/run-opcode.js';
import { lowerCubeMaps } from './lower-cube-maps.js';
import { lowerGatherOffsets } from './lower-gather-offsets.js';
import { lowerImplicitLod } from './lower-implicit-lod.js';
import { lowerRectangleTextures } from './lower-rectangle-textures.js';
import { lowerTextureGradients } from './lower-texture-gradients.js';
import { lowerTextureOffsets } from './lower-texture-offsets.js';
import { lowerTextureProjection } from './lower-texture-projection.js';
import { lowerTextureQueries } from './lower-texture-queries.js';
import { lowerTextureShadow } from './lower-texture-shadow.js';
import { lowerTextureSwizzle } from './lower-texture-swizzle.js';

/**
 * Lowers and runs one texture instruction, in which `source=(1, 2)` is a constant. The texture has 64 x 16 texels, 12
 * layers and 5 levels, and its nth access gives n, n + 0.25, n + 0.5, n + 0.75. Returns the accesses and the result.
 */
function lowered(pass, instruction, components = 4) {
  const constants = [];
  const text = instruction.replace(/\((.*?)\)/g, (_, values) => {
    constants.push(`%c${constants.length}:32x${values.split(',').length} = const ${values}`);
    return `%c${constants.length - 1}`;
  });
  const sampler = /^(txs|txf)/.test(text) ? '' : ' sampler=%t,';
  const shader = parseShader(`nir 1
    shader vertex vulkan
    var output @out: ${components === 1 ? 'uint' : `uvec${components}`}
    function @main() {
      ${constants.join('\n')}
      %i:32 = const 0
      %t:32 = resource_index %i {resource=combined-sampler}
      %r:32x${components} = ${text.replace(' ', ` texture=%t,${sampler} `)}
      %o = deref_var @out
      store_deref %o, %r {writeMask=${(1 << components) - 1}}
    }`);
  applyPass(pass, shader);

  const accesses = [];
  const implement = ({ instr, source, result }) => {
    if (instr.kind !== 'tex') return undefined;
    return () => {
      const answer = (array, values) => result.forEach((column, i) => column[array].fill(values[i]));
      if (instr.op === 'query_levels') return answer('words', [5]);
      if (instr.op === 'txs') {
        const level = source('lod')[0].uint(0);
        return answer('words', [(instr.data.dim === 'cube' ? 16 : 64) >> level, 16 >> level, 12]);
      }
      const read = (name) =>
        source(name).map((c) => (name === 'offset' || instr.op === 'txf' ? c.uint(0) | 0 : c.float(0) + 0));
      const names = instr.data.sources.filter((name) => name !== 'texture' && name !== 'sampler');
      answer(
        'floats',
        [0, 0.25, 0.5, 0.75].map((x) => x + accesses.length),
      );
      accesses.push({
        op: `${instr.op} ${instr.data.dim}`,
        ...Object.fromEntries(names.map((name) => [name, read(name)])),
      });
    };
  };
  const interpreter = new Interpreter(shader, { implement });
  interpreter.run(1);
  const words = interpreter.read(shader.variables[0], 0);
  return { accesses, words, floats: words.map((bits) => decodeFloat(bits, 32)) };
}

describe('texture lowering', () => {
  it.each([
    [
      'projects the coordinate and the comparator, but not the layer',
      lowerTextureProjection(),
      'tex coord=(1.0, 2.0, 3.0), projector=(4.0), comparator=(2.0) {arrayed}',
      { op: 'tex 2d', coord: [0.25, 0.5, 3], comparator: [0.5] },
    ],
    [
      "normalises a rectangle's coordinate and gradients",
      lowerRectangleTextures(),
      'txd coord=(32.0, 4.0), ddx=(1.0, 0.0), ddy=(0.0, 1.0) {dim=rect}',
      { op: 'txd 2d', coord: [0.5, 0.25], ddx: [1 / 64, 0], ddy: [0, 1 / 16] },
    ],
    [
      'samples level 0 where there are no derivatives',
      lowerImplicitLod(),
      'tex coord=(0.5, 0.5)',
      { op: 'txl 2d', coord: [0.5, 0.5], lod: [0] },
    ],
    [
      "adds a fetch's offset, but not to the layer",
      lowerTextureOffsets(),
      'txf coord=(5, 6, 7), offset=(-1, 2), lod=(0) {arrayed}',
      { op: 'txf 2d', coord: [4, 8, 7], lod: [0] },
    ],
    [
      'offsets in texels of the explicit level',
      lowerTextureOffsets({ sample: true }),
      'txl coord=(0.5, 0.5), offset=(4, -1), lod=(2.0)',
      { op: 'txl 2d', coord: [0.75, 0.25], lod: [2] },
    ],
    [
      'takes the level from the longer gradient',
      lowerTextureGradients({ all: true }),
      'txd coord=(0.5, 0.5), ddx=(0.125, 0.0), ddy=(0.0, 0.125)',
      { op: 'txl 2d', coord: [0.5, 0.5], lod: [3] },
    ],
    [
      "measures a cube's gradients on the face, where moving along the direction is no movement",
      lowerTextureGradients(),
      'txd coord=(-2.0, 1.0, 0.0), ddx=(0.0, 0.0, 1.0), ddy=(-8.0, 4.0, 0.0) {dim=cube}',
      { op: 'txl cube', coord: [-2, 1, 0], lod: [2] },
    ],
    [
      "clamps a cube array's index before it counts faces",
      lowerCubeMaps(),
      'txl coord=(0.0, 0.0, -1.0, 9.0), lod=(0.0) {dim=cube, arrayed}',
      { op: 'txl 2d', coord: [0.5, 0.5, 11], lod: [0] },
    ],
  ])('%s', (_, pass, instruction, access) => {
    expect(lowered(pass, instruction).accesses).toEqual([access]);
  });

  it.each([
    ['4.0, 2.0, 1.0', [0.375, 0.25, 0]],
    ['-4.0, 2.0, 1.0', [0.625, 0.25, 1]],
    ['2.0, 4.0, 1.0', [0.75, 0.625, 2]],
    ['2.0, -4.0, 1.0', [0.75, 0.375, 3]],
    ['2.0, 1.0, 4.0', [0.75, 0.375, 4]],
    ['2.0, 1.0, -4.0', [0.25, 0.375, 5]],
  ])('finds the face that (%s) points at', (direction, coord) => {
    expect(lowered(lowerCubeMaps(), `txl coord=(${direction}), lod=(0.0) {dim=cube}`).accesses[0].coord).toEqual(coord);
  });

  it('takes the last texel of each of four gathers', () => {
    const { accesses, floats } = lowered(
      lowerGatherOffsets(),
      'tg4 coord=(0.5, 0.5) {gatherOffsets=[0, 1, -2, 3, 4, 5, 6, -7]}',
    );
    expect(accesses.flatMap(({ offset }) => offset)).toEqual([0, 1, -2, 3, 4, 5, 6, -7]);
    expect(floats).toEqual([0.75, 1.75, 2.75, 3.75]);
  });

  it("computes a level's size, which is never 0, and counts cubes", () => {
    expect(lowered(lowerTextureQueries(), 'txs lod=(5) {arrayed, type=int}', 3).words).toEqual([2, 1, 12]);
    const cubes = lowerTextureQueries({ cubeLayers: true });
    expect(lowered(cubes, 'txs lod=(1) {dim=cube, arrayed, type=int}', 3).words).toEqual([8, 8, 2]);
  });

  it('compares the reference with each gathered depth', () => {
    const gather = 'tg4 coord=(0.5, 0.5), comparator=(0.5)';
    expect(lowered(lowerTextureShadow(), gather).floats).toEqual([0, 0, 1, 1]);
    expect(lowered(lowerTextureShadow({ comparisonOf: () => 'greater' }), gather).floats).toEqual([1, 1, 0, 0]);
  });

  it.each([
    ['txl coord=(0.5, 0.5), lod=(0.0)', 'bg1a', [0.5, 0.25, 1, 0.75]],
    ['txl coord=(0.5, 0.5), lod=(0.0), comparator=(0.5)', 'agr0', [1, 0, 0, 0]],
    ['tg4 coord=(0.5, 0.5) {component=2}', 'bg1a', [1, 1, 1, 1]],
  ])("applies to %s a view's swizzle, %s", (instruction, swizzle, expected) => {
    const textures = [
      { set: 0, binding: 0, swizzle },
      { set: 0, binding: 0, index: 1, swizzle: '0000' },
      { set: 0, binding: 1, swizzle: '0000' },
    ];
    expect(lowered(lowerTextureSwizzle({ textures }), instruction).floats).toEqual(expected);
  });
});
