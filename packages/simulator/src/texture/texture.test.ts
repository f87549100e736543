import { describe, expect, test } from 'vitest';
import { createImage, createView, defaultSampler } from '../resources.js';
import { formatInfo } from './formats.js';
import { Texel } from './texel.js';
import { TextureUnit } from './unit.js';

describe('texels', () => {
  test.each([
    ['rgba8unorm', [1, 0.2, -3, 7], 'ff3300ff', [1, 0.2, 0, 1]],
    ['rg8snorm', [-1, 1, 9, 9], '817f', [-1, 1, 0, 1]],
    ['rg16sint', [-40000, 5, 0, 0], '00800500', [-32768, 5, 0, 1]],
    ['rgba16float', [1, -2, 1e6, 2 ** -24], '003c00c0007c0100', [1, -2, Infinity, 2 ** -24]],
    ['rgb10a2uint', [1, 2, 1023, 9], '0108f0ff', [1, 2, 1023, 3]],
    ['rg11b10ufloat', [1, -1, 2, 0], 'c0030080', [1, 0, 2, 1]],
  ] as const)('%s', (name, written, hex, read) => {
    const [format, texel] = [formatInfo(name), new Texel()];
    const bytes = new Uint8Array(format.bytes);
    texel.values(format).set(written);
    texel.write(format, bytes, 0);
    expect(Buffer.from(bytes).toString('hex')).toBe(hex);
    texel.read(format, bytes, 0);
    expect([...texel.values(format)]).toEqual(read.map(Math.fround));
  });
});

/** A unit bound to an image whose texels count up from 0, level after level. */
function countingUnit(shape, levels = 1) {
  const image = createImage({ format: 'r32float', ...shape }, levels);
  let next = 0;
  for (const { buffer } of image.levels) new Float32Array(buffer).forEach((_, i, texels) => (texels[i] = next++));
  return new TextureUnit(createView(image));
}

function sample(unit: TextureUnit, coordinate: number[], sampler = {}, lod = 0) {
  unit.coordinate.set(coordinate);
  unit.sample({ ...defaultSampler, ...sampler }, lod);
  return unit.texel.floats[0];
}

describe('sampling', () => {
  test.each([
    ['repeat', [2, 1]],
    ['mirrored-repeat', [1, 2]],
    ['clamp-to-edge', [0, 3]],
    ['mirror-clamp-to-edge', [1, 3]],
    ['clamp-to-border', [9, 9]],
  ])('wraps with %s', (wrap, expected) => {
    const sampler = { wrap: [wrap, wrap, wrap], borderColor: [9, 0, 0, 0] };
    const unit = countingUnit({ dim: '1d', width: 4 });
    expect([-0.3, 1.3].map((s) => sample(unit, [s], sampler))).toEqual(expected);
  });

  test('filters within and between levels', () => {
    const unit = countingUnit({ width: 2, height: 2 }, 2);
    expect(sample(unit, [0.5, 0.375], { magFilter: 'linear' })).toBe(1);
    expect(sample(unit, [0, 0], { mipFilter: 'linear' }, 0.25)).toBe(1);
    expect(sample(unit, [0, 0], { lodBias: 1 })).toBe(4);
  });

  test('filters across the edge of a cube face', () => {
    const unit = countingUnit({ dim: 'cube' });
    unit.coordinate.set([1, 0, -1]);
    unit.projectCube();
    expect(sample(unit, [], { magFilter: 'linear' })).toBe((0 + 5) / 2);
  });

  test('a load outside the image is zero, but for an alpha that the format lacks', () => {
    const unit = countingUnit({ width: 2, height: 2 });
    unit.coordinate.set([2, 0]);
    unit.load(0, 0);
    expect([...unit.texel.floats]).toEqual([0, 0, 0, 1]);
  });
});
