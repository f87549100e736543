import { encodeFloat, intrinsics } from '@tepui/nir';
import * as math from '@tepui/nir/math';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { beforeAndAfter, integers } from '../arithmetic/test-support/run-opcode.js';
import { lowerSubgroupMasks } from './lower-subgroup-masks.js';
import { lowerSubgroups } from './lower-subgroups.js';
import { lowerToShuffles } from './lower-to-shuffles.js';

/** Runs `build` on two subgroups, with every third lane from the second on inactive. */
function expectSame(pass, bitSize, build, values = integers(bitSize)) {
  const rows = fc
    .sample(fc.tuple(values, values), { seed: 3, numRuns: 64 })
    .map((row, lane) => [row, [Number((lane % 32) % 3 !== 1)]]);
  const [before, after] = beforeAndAfter(
    pass,
    [
      [bitSize, 2],
      [1, 1],
    ],
    rows,
    (b, value, active) => {
      const branch = b.beginIf(active);
      const result = build(b, value);
      b.beginElse(branch);
      const zero = b.zero(result.components, result.bitSize);
      b.end(branch);
      return b.ifPhi(branch, result, zero);
    },
  );
  expect(after).toEqual(before);
}

const scan = (name, indices) => (b, x) => b.intrinsic(intrinsics[name], [x], indices, 2, x.bitSize);

describe('lower-to-shuffles', () => {
  it.each(['shuffleUp', 'shuffleDown', 'rotate', 'quadBroadcast'])('keeps the meaning of %s', (name) => {
    expectSame(lowerToShuffles(), 32, (b, x) => math[name](b, x, b.int(3)));
  });

  it('keeps that of a swap, and of a rotation in clusters', () => {
    expectSame(lowerToShuffles(), 32, (b, x) => math.quadSwap(b, x, 1));
    expectSame(lowerToShuffles(), 32, (b, x) => math.rotate(b, x, b.int(3), b.int(8)));
  });
});

describe('lower-subgroups', () => {
  it.each([1, 8, 16, 32, 64])('moves vectors of %i bits', (bitSize) => {
    expectSame(lowerSubgroups(), bitSize, scan('read_first_invocation'));
    expectSame(lowerSubgroups(), bitSize, (b, x) =>
      b.intrinsic(intrinsics.shuffle, [x, b.int(5)], undefined, 2, bitSize),
    );
  });

  it.each(['iadd', 'imul', 'imin', 'imax', 'umin', 'umax', 'iand', 'ior', 'ixor'])('scans with %s', (reduction) => {
    for (const bitSize of /and|or/.test(reduction) ? [1, 16] : [8, 64]) {
      expectSame(lowerSubgroups(), bitSize, scan('exclusive_scan', { reduction }));
    }
  });

  it.each([
    ['reduce', { clusterSize: 0 }],
    ['reduce', { clusterSize: 4 }],
    ['inclusive_scan', {}],
  ])('makes a loop of %s %o', (name, indices) => {
    const whole = fc.integer({ min: -99, max: 99 }).map((x) => encodeFloat(x, 32));
    expectSame(lowerSubgroups({ scansAsLoops: true }), 32, scan(name, { reduction: 'fadd', ...indices }), whole);
  });

  it.each(['vote_ieq', 'vote_feq'])('keeps %s, for which the two zeros differ or not', (name) => {
    const vote = (b, x) => b.intrinsic(intrinsics[name], [x]);
    expectSame(lowerSubgroups(), 64, vote, fc.constantFrom(0n, 1n << 63n));
    expectSame(lowerSubgroups(), 32, vote, fc.constant(5));
  });
});

describe('lower-subgroup-masks', () => {
  it.each(['eq_mask', 'lt_mask', 'le_mask', 'gt_mask', 'ge_mask', 'size'])('computes subgroup_%s', (name) => {
    expectSame(lowerSubgroupMasks(), 32, (b) => b.systemValue(`subgroup_${name}`));
  });

  it.each([
    [4, 32],
    [1, 64],
  ])('narrows a ballot of %i x %i bits', (components, bitSize) => {
    expectSame(lowerSubgroupMasks(), 1, (b, x) =>
      b.intrinsic(intrinsics.ballot, [b.channel(x, 0)], undefined, components, bitSize),
    );
  });
});
