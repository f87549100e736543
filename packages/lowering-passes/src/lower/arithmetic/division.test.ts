import { opcodeFeature } from '@tepui/nir';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { divisionOpcodes } from './features.js';
import { lowerConstantDivision } from './lower-constant-division.js';
import { lowerIntegerDivision } from './lower-integer-division.js';
import { beforeAndAfter, expectSameResults, integers } from './test-support/run-opcode.js';

const cases = divisionOpcodes.flatMap((op) => [8, 16, 32, 64].map((bitSize) => [op.name, bitSize, op]));
const nonZero = (bitSize) => integers(bitSize).filter(Boolean);

describe('lower-integer-division', () => {
  it.each(cases)('keeps %s at %i bits', (_, bitSize, op) => {
    expectSameResults(lowerIntegerDivision(), op, bitSize, (_, size, i) => (i ? nonZero(size) : integers(size)), 256);
  });

  it('corrects an estimate that is too low by 2', () => {
    const rows = [3, 5, 15, 17].map((quotient) => [[0xffffffff], [0xffffffff / quotient]]);
    const [, after] = beforeAndAfter(
      lowerIntegerDivision(),
      [
        [32, 1],
        [32, 1],
      ],
      rows,
      (b, x, y) => b.udiv(x, y),
    );
    expect(after.flat()).toEqual([3, 5, 15, 17]);
  });
});

describe('lower-constant-division', () => {
  it.each(cases)('keeps %s at %i bits, and leaves none', (_, bitSize, op) => {
    const rows = fc.sample(integers(bitSize), { seed: 1, numRuns: 48 }).map((x) => [[x]]);
    const random = fc.sample(nonZero(bitSize), { seed: 2, numRuns: 8 });
    const pass = { ...lowerConstantDivision(), removes: [opcodeFeature(op)] };
    for (const divisors of [
      [1, 2, 3, 7],
      [-1, -2, -7, 2n ** BigInt(bitSize - 1)],
      random.slice(0, 4),
      random.slice(4),
    ]) {
      const [before, after] = beforeAndAfter(pass, [[bitSize, 1]], rows, (b, x) =>
        b.alu(op, x, b.vec(divisors.map((divisor) => b.int(divisor, bitSize)))),
      );
      expect(after, `by ${divisors.join()}`).toEqual(before);
    }
  });
});
