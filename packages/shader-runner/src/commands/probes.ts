/** Commands that check pixels. */
import { formatInfo, type Image } from '@tepui/simulator';
import { Texel } from '@tepui/simulator/unstable';
import type { GlState } from '../gl/state.js';
import { TestFailure } from '../outcome.js';
import type { Words } from '../script/words.js';
import type { Command, Commands } from './command.js';

/** x, y, width and height, in pixels. */
type Area = readonly number[];
type AreaParser = (args: Words, image: Image) => Area;

function spell(values: Iterable<number>): string {
  return `(${[...values].map((value) => Number(value.toPrecision(6))).join(', ')})`;
}

function probe(image: Image, area: Area, expected: readonly number[], tolerance: readonly number[]): void {
  const [left, top, width, height] = area.map(Math.trunc);
  if (left < 0 || top < 0 || left + width > image.width || top + height > image.height) {
    throw new TestFailure(`the probe reaches outside the framebuffer, which is ${image.width}x${image.height}`);
  }
  const format = formatInfo(image.format);
  const [bytes] = image.levels;
  const texel = new Texel();
  const observed = texel.values(format);
  const matches = (value: number, i: number): boolean => Math.abs(observed[i] - value) <= tolerance[i];
  let accepted = -1;
  for (let y = top; y < top + height; y++) {
    for (let x = left; x < left + width; x++) {
      const at = (y * image.width + x) * format.bytes;
      // Most areas are of one colour, which need be decoded only once.
      if (accepted >= 0 && sameBytes(bytes, at, accepted, format.bytes)) continue;
      texel.read(format, bytes, at);
      if (!expected.every(matches)) {
        const seen = spell(observed.subarray(0, expected.length));
        throw new TestFailure(`the pixel at (${x}, ${y}) is ${seen}, but should be ${spell(expected)}`);
      }
      accepted = at;
    }
  }
}

function sameBytes(bytes: Uint8Array, a: number, b: number, length: number): boolean {
  for (let i = 0; i < length; i++) if (bytes[a + i] !== bytes[b + i]) return false;
  return true;
}

function scaled(fractions: readonly number[], { width, height }: Image): number[] {
  return fractions.map((fraction, i) => Math.fround(fraction * (i % 2 ? height : width)));
}

const pixel: AreaParser = (args) => [...args.floats(2), 1, 1];
const rectangle: AreaParser = (args) => args.floats(4);
const everything: AreaParser = (_, { width, height }) => [0, 0, width, height];
const relativeRectangle: AreaParser = (args, image) => scaled(args.floats(4), image);
const relativePixel: AreaParser = (args, image) => {
  const [x, y] = scaled(args.floats(2), image);
  return [Math.min(x, image.width - 1), Math.min(y, image.height - 1), 1, 1];
};

function probeColor(parseArea: AreaParser, channels: number): Command {
  return ({ state }, args) => {
    const [image] = state.readFramebuffer.colors;
    const area = parseArea(args, image);
    const expected = args.floats(channels);
    if (parseArea === pixel || parseArea === relativePixel) probe(image, area, expected, state.tolerance);
    else probeArea(state, image, area, expected);
  };
}

/** piglit checks an area of 8-bit pixels in whole steps: it rounds the colour down and the tolerance up. */
function probeArea({ tolerance }: GlState, image: Image, area: Area, expected: readonly number[]): void {
  if (image.format !== 'rgba8unorm') {
    probe(image, area, expected, tolerance);
    return;
  }
  const steps = expected.map((value) => Math.trunc(Math.fround(value * 255)) / 255);
  const widened = tolerance.map((value) => (Math.ceil(Math.fround(value * 255)) + 0.01) / 255);
  probe(image, area, steps, widened);
}

const areas: Readonly<Record<string, AreaParser>> = {
  probe: pixel,
  'probe rect': rectangle,
  'probe all': everything,
  'probe warn all': everything,
  'relative probe': relativePixel,
  'relative probe rect': relativeRectangle,
};

export const probeCommands: Commands = {
  ...Object.fromEntries(
    Object.entries(areas).flatMap(([name, area]) =>
      ['rgb', 'rgba'].map((channels) => [`${name} ${channels}`, probeColor(area, channels.length)]),
    ),
  ),
  'relative probe rect rgba int'({ state }, args) {
    const [image] = state.readFramebuffer.colors;
    probe(image, relativeRectangle(args, image), [args.int(), args.int(), args.int(), args.int()], [0, 0, 0, 0]);
  },
  'probe depth'({ state }, args) {
    const { depth } = state.readFramebuffer;
    if (!depth) throw new TestFailure('the framebuffer has no depth buffer');
    probe(depth, pixel(args, depth), [args.float()], [0.01]);
  },
  tolerance({ state }, args) {
    state.tolerance = state.tolerance.map((previous) => (args.remaining ? args.float() : previous));
  },
};
