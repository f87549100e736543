/**
 * A fragment's input has its lane's own value at the centre of the pixel, and runs straight to those of its neighbours
 * in the quad. Barycentrics are a position in the quad, so each way to interpolate gives another value.
 */
import type { BitSize } from '@tepui/core';
import type { Operation } from '../../interpreter/index.js';
import type { Interpolation, Sampling } from '../../ir/variable.js';
import { decodeFloat, encodeFloat } from '../../ops/scalars.js';
import type { Seed } from './seeds.js';
import { sampleId, sampleOffsets, type Point } from './system-values.js';

const centreOf = (lane: number): Point => [lane & 1, (lane >> 1) & 1];

/** For a load with these qualifiers, unless its opcode says where to interpolate. */
export function barycentrics(
  operation: Operation,
  { interpolation, sampling }: { interpolation: Interpolation; sampling: Sampling },
  seed: Seed,
): (lane: number) => Point {
  const { op } = operation.instr;
  const at = typeof op === 'string' ? undefined : op.interpolatesAt;
  const offsetOf = (lane: number): readonly number[] => {
    if (at === 'offset') return operation.source('offset').map((c) => decodeFloat(c.bits(lane), c.bitSize));
    if (at === 'sample') return sampleOffsets[operation.source('sample')[0].uint(lane) & 3];
    if (at === 'centroid' || sampling === 'centroid') return [0.25, -0.25];
    return sampling === 'sample' ? sampleOffsets[sampleId(seed)] : [0, 0];
  };
  const skew = interpolation === 'noperspective' ? 0.125 : 0;
  return (lane) => {
    const [[x, y], [dx, dy]] = [centreOf(lane), offsetOf(lane)];
    return [Math.fround(x + dx + skew), Math.fround(y + dy)];
  };
}

export function interpolate(bitsIn: (lane: number) => number, bitSize: BitSize, lane: number, at: Point): number {
  const own = bitsIn(lane);
  const centre = centreOf(lane);
  let change = 0;
  for (const axis of [0, 1]) {
    const other = at[axis] === centre[axis] ? own : bitsIn(lane ^ (1 << axis));
    if (other !== own)
      change +=
        Math.sign(0.5 - centre[axis]) *
        (at[axis] - centre[axis]) *
        (decodeFloat(other, bitSize) - decodeFloat(own, bitSize));
  }
  return change === 0 ? own : Number(encodeFloat(decodeFloat(own, bitSize) + change, bitSize));
}
