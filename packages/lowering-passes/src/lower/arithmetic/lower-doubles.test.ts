import { alu, decodeFloat, encodeFloat } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { lowerDoubles } from './lower-doubles.js';
import { beforeAndAfter, expectSameResults, floats, sampleOpcode } from './test-support/run-opcode.js';

describe('lower-doubles', () => {
  it.each(['ffloor', 'fceil', 'ftrunc', 'fround_even', 'ffract'])('keeps %s', (name) => {
    expectSameResults(lowerDoubles(), alu[name], 64, () => floats(64, [-3, 56]));
  });

  it.each(['fdiv', 'fmod', 'frem'])('keeps %s', (name) => {
    expectSameResults(lowerDoubles(), alu[name], 64, () => floats(64, name === 'fdiv' ? [-500, 500] : [-8, 8]), 32);
  });

  it.each(['frcp', 'fsqrt', 'frsq'])('keeps %s to one unit in the last place', (name) => {
    const { before, after } = sampleOpcode(lowerDoubles(), alu[name], 64, () => floats(64, [-1000, 1000], [1]), 32);
    const expected = before.flat();
    expect(Math.max(...after.flat().map((bits, i) => Math.abs(Number(bits - expected[i]))))).toBeLessThanOrEqual(1);
  });

  it.each(['fdiv', 'frcp', 'fsqrt', 'frsq', 'ffloor', 'fceil', 'ftrunc', 'fround_even'])(
    'keeps the edges of %s',
    (name) => {
      const edges = [0, -0, Infinity, -Infinity, NaN, -0.25, 4].map((x) => [encodeFloat(x, 64)]);
      const rows = edges.flatMap((x) => edges.map((y) => [x, y]));
      const build = (b, ...operands) => b.alu(alu[name], ...operands.slice(0, alu[name].sources.length));
      const [before, after] = beforeAndAfter(
        lowerDoubles(),
        [
          [64, 1],
          [64, 1],
        ],
        rows,
        build,
      );
      const numbers = (results) => results.map(([bits]) => decodeFloat(bits, 64));
      expect(numbers(after)).toEqual(numbers(before));
    },
  );

  it('names an opcode that it cannot lower', () => {
    expect(() => lowerDoubles({ ops: ['fsin'] })).toThrow("cannot lower 'fsin'");
  });
});
