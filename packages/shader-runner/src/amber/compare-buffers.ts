/** Amber's three ways to compare two buffers. */
import { TestFailure } from '../outcome.js';
import type { AmberBuffer } from './buffer.js';
import { scalarAt } from './data-types.js';
import { readScalar, viewOf } from './scalars.js';

function checkSameType(first: AmberBuffer, second: AmberBuffer): void {
  const layout = ({ type: { stride, scalars, texel } }: AmberBuffer) => JSON.stringify([stride, scalars, texel]);
  if (layout(first) !== layout(second))
    throw new TestFailure(`'${first.name}' holds ${first.type.name}, but '${second.name}' holds ${second.type.name}`);
}

function checkComparable(first: AmberBuffer, second: AmberBuffer): void {
  checkSameType(first, second);
  if (first.count !== second.count || first.count === 0)
    throw new TestFailure(`'${first.name}' has ${first.count} elements, and '${second.name}' has ${second.count}`);
}

function valuesOf({ type, bytes, count }: AmberBuffer): Float64Array {
  const view = viewOf(bytes);
  return Float64Array.from({ length: count * type.scalars.length }, (_, index) => {
    const scalar = scalarAt(type, index);
    return Number(readScalar(view, scalar.offset, scalar));
  });
}

/** Every bit must be the same. */
export function checkEqual(first: AmberBuffer, second: AmberBuffer): void {
  checkComparable(first, second);
  const { stride, scalars } = first.type;
  const differing = first.bytes.findIndex((byte, at) => byte !== second.bytes[at]);
  if (differing >= 0) {
    const element = Math.floor(differing / stride);
    const [ours, theirs] = [first, second].map(({ name, bytes }) => {
      const values = scalars.map((scalar) => readScalar(viewOf(bytes), element * stride + scalar.offset, scalar));
      return `${values.join(' ')} in '${name}'`;
    });
    throw new TestFailure(`element ${element} is ${ours}, but ${theirs}`);
  }
  const [ours, theirs] = [first, second].map((buffer) => buffer.stencil()?.levels[0]);
  if (ours?.some((value, at) => value !== theirs?.[at])) throw new TestFailure('the stencil values differ');
}

function checkWithin(what: string, value: number, tolerance: number): void {
  if (!(value <= tolerance)) throw new TestFailure(`${what} is ${value}, and may be ${tolerance}`);
}

export function checkRootMeanSquare(first: AmberBuffer, second: AmberBuffer, tolerance: number): void {
  checkComparable(first, second);
  const [ours, theirs] = [valuesOf(first), valuesOf(second)];
  const sum = ours.reduce((total, value, at) => total + (value - theirs[at]) ** 2, 0);
  checkWithin('the root mean square error', Math.sqrt(sum / ours.length), tolerance);
}

/** For each channel, the earth mover's distance between the two histograms, as a share of the channel's range. */
export function checkHistograms(first: AmberBuffer, second: AmberBuffer, tolerance: number): void {
  checkComparable(first, second);
  const { scalars } = first.type;
  if (scalars.length !== 4 || scalars.some(({ kind, bits }) => kind !== 'uint' || bits !== 8))
    throw new TestFailure('histograms are only of four unsigned bytes');
  for (let channel = 0; channel < 4; channel++) {
    const surplus = new Int32Array(256);
    for (let at = channel; at < first.bytes.length; at += 4) {
      surplus[first.bytes[at]]++;
      surplus[second.bytes[at]]--;
    }
    let carried = 0;
    const work = surplus.reduce((total, count) => total + Math.abs((carried += count)), 0);
    checkWithin(`the distance between the histograms of channel ${channel}`, work / first.count / 256, tolerance);
  }
}
