import { alu } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { lowerPacking } from './lower-packing.js';
import { beforeAndAfter, expectSameResults, floats, sampleOpcode } from './test-support/run-opcode.js';

const formats = ['unorm_2x16', 'snorm_2x16', 'unorm_4x8', 'snorm_4x8', 'half_2x16'];

describe('lower-packing', () => {
  it.each(formats)('packs %s', (format) => {
    expectSameResults(lowerPacking(), alu[`pack_${format}`], 32, () => floats(32, [-6, 1]));
  });

  it.each(formats)('unpacks %s, to one unit in the last place', (format) => {
    const { before, after } = sampleOpcode(lowerPacking(), alu[`unpack_${format}`], 32);
    const expected = before.flat();
    expect(Math.max(...after.flat().map((bits, i) => Math.abs(bits - expected[i])))).toBeLessThanOrEqual(1);
  });

  it.each([
    ['unorm_2x16', 0xffffffff],
    ['snorm_2x16', 0x7fff7fff],
    ['unorm_4x8', 0xffffffff],
    ['snorm_4x8', 0x7f7f7f7f],
  ])('unpacks the largest %s to exactly 1', (format, word) => {
    const [, after] = beforeAndAfter(lowerPacking(), [[32, 1]], [[[word]]], (b, x) =>
      b.alu(alu[`unpack_${format}`], x),
    );
    expect(new Set(after[0])).toEqual(new Set([0x3f800000]));
  });
});
