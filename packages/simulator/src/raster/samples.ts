/** Where a pixel's samples lie, and how they become one colour again. */
import { UnsupportedByDevice, type Framebuffer } from '../device.js';
import type { Image } from '../resources.js';
import { formatInfo, isIntegerFormat } from '../texture/formats.js';
import { Texel } from '../texture/texel.js';
import type { Point } from './coverage.js';

const inSixteenths = (...pairs: [number, number][]): Point[] => pairs.map(([x, y]) => ({ x: x / 16, y: y / 16 }));

/** Vulkan's standard positions, from the pixel's corner, by the number of samples. */
// prettier-ignore
const patterns: Readonly<Partial<Record<number, readonly Point[]>>> = {
  1: inSixteenths([8, 8]),
  2: inSixteenths([12, 12], [4, 4]),
  4: inSixteenths([6, 2], [14, 6], [2, 10], [10, 14]),
  8: inSixteenths([9, 5], [7, 11], [13, 9], [5, 3], [3, 13], [1, 7], [11, 15], [15, 1]),
};

export const pixelCentre: Point = { x: 0.5, y: 0.5 };

export function sampleCount({ colors, depth, stencil }: Framebuffer): number {
  const counts = new Set([...colors, depth, stencil].flatMap((image) => image?.samples ?? []));
  if (counts.size > 1) throw new TypeError("the framebuffer's images differ in their number of samples");
  return [...counts].at(0) ?? 1;
}

export function samplePositions(framebuffer: Framebuffer): readonly Point[] {
  const count = sampleCount(framebuffer);
  const positions = patterns[count];
  if (!positions) throw new UnsupportedByDevice(`the simulator does not draw with ${count} samples`);
  return positions;
}

/** Ends a draw: fills the framebuffer's resolve images. */
export function resolveSamples({ colors, resolves }: Framebuffer): void {
  resolves?.forEach((image, target) => image && resolve(colors[target], image));
}

function resolve({ format, samples, levels: [from] }: Image, { levels: [to] }: Image): void {
  const info = formatInfo(format);
  const [texel, sum] = [new Texel(), new Float64Array(4)];
  for (let at = 0; at < to.length; at += info.bytes) {
    if (isIntegerFormat(info)) {
      texel.read(info, from, at * samples);
    } else {
      sum.fill(0);
      for (let sample = 0; sample < samples; sample++) {
        texel.read(info, from, at * samples + sample * info.bytes);
        for (let i = 0; i < 4; i++) sum[i] += texel.floats[i] / samples;
      }
      texel.floats.set(sum);
    }
    texel.write(info, to, at);
  }
}
