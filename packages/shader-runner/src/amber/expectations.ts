/** Checks the values or the pixels of a buffer, within Amber's tolerances. */
import { formatInfo } from '@tepui/simulator';
import { Texel } from '@tepui/simulator/unstable';
import { TestFailure } from '../outcome.js';
import type { AmberBuffer } from './buffer.js';
import { scalarAt, type DataType } from './data-types.js';
import { parseLiteral, type Literal, type Reader } from './reader.js';
import type { Rectangle } from './rectangles.js';
import { asScalar, readScalar, viewOf } from './scalars.js';

export interface Tolerance {
  readonly amount: number;
  readonly isPercent: boolean;
}

const floatTolerance: Tolerance = { amount: 1e-6, isPercent: true };
const pixelTolerance: Tolerance = { amount: 0.002, isPercent: false };

/** One to four, each a number or a percentage. */
export function readTolerances(reader: Reader): Tolerance[] {
  const tolerances: Tolerance[] = [];
  do {
    const word = reader.word('a tolerance');
    const amount = Number(
      parseLiteral(word.replace(/%$/, '')) ?? reader.fail(`expected a tolerance, but found '${word}'`),
    );
    tolerances.push({ amount, isPercent: word.endsWith('%') || reader.accept('%') });
  } while (reader.hasLiteral());
  return tolerances.length > 4 ? reader.fail('there are at most four tolerances') : tolerances;
}

/** One tolerance holds for every component. Of several, each holds for its own. */
const toleranceOf = (tolerances: readonly Tolerance[], component: number): Tolerance | undefined =>
  tolerances.at(tolerances.length === 1 ? 0 : component);

/** A percentage is of `reference`. */
function isClose(value: number, reference: number, { amount, isPercent }: Tolerance): boolean {
  if (!Number.isFinite(value) || !Number.isFinite(reference)) return Object.is(value, reference);
  return Math.abs(value - reference) <= (isPercent ? (amount / 100) * Math.abs(reference) : amount);
}

const isEqual = (actual: Literal, expected: Literal): boolean =>
  typeof actual === 'bigint' ? actual === expected : isClose(actual, Number(expected), floatTolerance);

const comparisons = {
  '==': isEqual,
  '!=': (actual, expected) => !isEqual(actual, expected),
  '~=': (actual, expected, tolerance = floatTolerance) => isClose(Number(actual), Number(expected), tolerance),
  '<': (actual, expected) => actual < expected,
  '<=': (actual, expected) => actual <= expected,
  '>': (actual, expected) => actual > expected,
  '>=': (actual, expected) => actual >= expected,
} satisfies Record<string, (actual: Literal, expected: Literal, tolerance?: Tolerance) => boolean>;

export type Comparison = keyof typeof comparisons;
export const comparisonNames = Object.keys(comparisons) as Comparison[];

export interface ValueCheck {
  readonly type: DataType;
  /** In bytes. */
  readonly start: number;
  readonly comparison: Comparison;
  readonly values: readonly Literal[];
  readonly tolerances: readonly Tolerance[];
}

export function checkValues({ name, bytes }: AmberBuffer, { type, start, comparison, values, tolerances }: ValueCheck) {
  const view = viewOf(bytes);
  values.forEach((value, index) => {
    const scalar = scalarAt(type, index);
    const at = start + scalar.offset;
    if (at + scalar.bits / 8 > bytes.length) throw new TestFailure(`'${name}' has only ${bytes.length} bytes`);
    const [actual, expected] = [readScalar(view, at, scalar), asScalar(scalar, value)];
    if (comparisons[comparison](actual, expected, toleranceOf(tolerances, index % type.rows))) return;
    const relation = comparison === '==' ? '' : `${comparison} `;
    throw new TestFailure(`the value at byte ${at} of '${name}' is ${actual}, but should be ${relation}${expected}`);
  });
}

/** `color` has three or four components, of which those that the format has are checked. */
export function checkPixels(
  buffer: AmberBuffer,
  area: Rectangle,
  color: readonly number[],
  tolerances: readonly Tolerance[],
) {
  const { format, width, height, samples, levels } = buffer.image();
  const [left, top, right, bottom] = [area[0], area[1], area[0] + area[2], area[1] + area[3]];
  if (right > width || bottom > height) throw new TestFailure(`'${buffer.name}' has only ${width} by ${height} pixels`);
  if (right <= left || bottom <= top) throw new TestFailure('the rectangle holds no pixel');
  if (samples > 1)
    throw new TestFailure(`'${buffer.name}' has ${samples} samples: check the image that it is resolved to`);
  const info = formatInfo(format);
  const texel = new Texel();
  const actual = texel.values(info);
  const expected = color.slice(0, info.bits.length);
  const matches = (value: number, i: number) => isClose(value, actual[i], toleranceOf(tolerances, i) ?? pixelTolerance);
  const shown = (values: Iterable<number>) => Array.from(values, (value) => Number(value.toPrecision(4))).join(', ');
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      texel.read(info, levels[0], (y * width + x) * info.bytes);
      if (expected.every(matches)) continue;
      const seen = shown(actual.subarray(0, expected.length));
      throw new TestFailure(
        `the pixel at (${x}, ${y}) of '${buffer.name}' is (${seen}), but should be (${shown(expected)})`,
      );
    }
  }
}
