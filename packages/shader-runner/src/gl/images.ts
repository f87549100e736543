/** Whole-image operations, for attachments. */
import { formatInfo, type Image } from '@tepui/simulator';
import { levelExtent, Texel } from '@tepui/simulator/unstable';
import { TestFailure, TestSkip } from '../outcome.js';
import type { Color } from './textures.js';

/** One level of an image, or one slice of that, as an image that shares its memory. */
export function subImage(image: Image, level: number, slice?: number): Image {
  const [width, height, depth] = [image.width, image.height, image.depth].map((extent) => levelExtent(extent, level));
  const layers = depth * image.layers;
  if (level >= image.levels.length || (slice ?? 0) >= layers) throw new TestFailure('the texture has no such slice');
  const bytes = image.levels[level];
  const size = bytes.length / layers;
  const flat = { ...image, dim: '2d', width, height, depth: 1 } as const;
  if (slice === undefined) return { ...flat, layers, levels: [bytes] };
  return { ...flat, layers: 1, levels: [bytes.subarray(slice * size, (slice + 1) * size)] };
}

export function fillImage(image: Image, color: Color): void {
  const format = formatInfo(image.format);
  const [bytes] = image.levels;
  const texel = new Texel();
  texel.values(format).set(color);
  texel.write(format, bytes, 0);
  for (let filled = format.bytes; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
}

export function copyImage(source: Image, destination: Image): void {
  if (source.width !== destination.width || source.height !== destination.height) {
    throw new TestSkip('needs a blit that scales');
  }
  const [from, to] = [formatInfo(source.format), formatInfo(destination.format)];
  const texel = new Texel();
  for (let pixel = 0; pixel < source.width * source.height; pixel++) {
    texel.read(from, source.levels[0], pixel * from.bytes);
    texel.write(to, destination.levels[0], pixel * to.bytes);
  }
}
