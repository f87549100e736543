/**
 * Depth textures. The TMU takes one for four bytes of colour, so it can neither compare nor filter it. The shader asks
 * for the nearest texel, and does both itself.
 */
import type { Builder, Value } from '@tepui/nir';
import type { CompareOp } from '../abi.js';
import { maxDepth } from '../formats.js';

/** Gives the word of the texel that is nearest to a coordinate. */
export type WordAt = (coordinate: Value) => Value;

const comparisons: Readonly<Record<CompareOp, (b: Builder, reference: Value, depth: Value) => Value>> = {
  never: (b) => b.bool(false),
  less: (b, reference, depth) => b.ilt(reference, depth),
  equal: (b, reference, depth) => b.ieq(reference, depth),
  'less-equal': (b, reference, depth) => b.ige(depth, reference),
  greater: (b, reference, depth) => b.ilt(depth, reference),
  'not-equal': (b, reference, depth) => b.ine(reference, depth),
  'greater-equal': (b, reference, depth) => b.ige(reference, depth),
  always: (b) => b.bool(true),
};

const depthIn = (b: Builder, word: Value) => b.ushr(word, b.int(8));

/** Reads a depth as a float. */
export function depthReader(b: Builder, wordAt: WordAt): (coordinate: Value) => Value {
  return (coordinate) => b.fmul(b.i2f32(depthIn(b, wordAt(coordinate))), b.float(1 / maxDepth));
}

/** Reads 1 or 0. The reference is rounded to 24 bits as a stored depth was, so that equal ones stay equal. */
export function comparingReader(b: Builder, wordAt: WordAt, compare: CompareOp, reference: Value) {
  const halves = b.f2i32(b.fmul(b.fsat(reference), b.float(2 * maxDepth)));
  const rounded = b.ushr(b.addConstant(halves, 1), b.int(1));
  return (coordinate: Value) => b.b2f32(comparisons[compare](b, rounded, depthIn(b, wordAt(coordinate))));
}

/** Blends what `read` gives for the two or four texels around a coordinate, of a level with this size in texels. */
export function filterLinearly(b: Builder, coordinate: Value, size: Value, read: (coordinate: Value) => Value): Value {
  const position = b.fsub(b.fmul(coordinate, size), b.float(0.5));
  const corner = b.ffloor(position);
  const weights = b.channels(b.fsub(position, corner));
  const step = b.frcp(size);
  const centres = [0.5, 1.5].map((offset) => b.channels(b.fmul(b.fadd(corner, b.float(offset)), step)));
  const along = (chosen: readonly Value[]): Value => {
    const axis = chosen.length;
    if (axis === weights.length) return read(b.vec(chosen));
    const [low, high] = centres.map((centre) => along([...chosen, centre[axis]]));
    return b.fadd(low, b.fmul(b.fsub(high, low), weights[axis]));
  };
  return along([]);
}
