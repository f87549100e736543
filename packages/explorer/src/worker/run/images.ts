/** The textures and images of a run, and an image as a picture. */
import type { Resource } from '@tepui/core';
import { createImage, createView, defaultSampler, type Descriptor, type Format, type Sampler } from '@tepui/simulator';
import type { Picture } from '../report.js';

export const textureSize = 64;
const squareSize = 8;
const sampler: Sampler = {
  ...defaultSampler,
  magFilter: 'linear',
  minFilter: 'linear',
  wrap: ['repeat', 'repeat', 'repeat'],
};

/** Atomics need the format that the shader names. Any other access converts. */
const wordFormats: Partial<Record<string, Format>> = { r32ui: 'r32uint', r32i: 'r32sint', r32f: 'r32float' };

export function describeOpaque({ kind, format = '' }: Resource): string {
  if (kind === 'sampler') return 'linear, repeating';
  if (kind === 'acceleration-structure') return 'none';
  return `${wordFormats[format] ? 'zeros' : 'a chequerboard'}, ${textureSize} by ${textureSize}`;
}

export function opaque({ type, kind, format: declared = '' }: Resource): Partial<Descriptor> {
  if (kind === 'sampler') return { sampler };
  const words = wordFormats[declared];
  const format = words ?? (/^i(?!mage)/.test(type) ? 'rgba8sint' : type.startsWith('u') ? 'rgba8uint' : 'rgba8unorm');
  const dim = (['cube', '3d', '1d'] as const).find((name) => type.toLowerCase().includes(name)) ?? '2d';
  const image = createImage({ format, dim, width: textureSize, height: dim === '1d' ? 1 : textureSize });
  const texels = new Uint32Array(image.levels[0].buffer);
  for (let index = 0; !words && index < texels.length; index++) {
    const isDark = (index ^ (index / textureSize)) & squareSize;
    texels[index] = isDark ? 0xff606060 : 0xffffffff;
  }
  if (kind.endsWith('texel-buffer')) return { buffer: image.levels[0], format };
  return { view: createView(image, { arrayed: type.includes('Array') }), sampler };
}

/** As a screen shows it: with no alpha, and for OpenGL with row 0 at the bottom. */
export function asPicture(texels: Uint8Array, size: number, flipped: boolean): Picture {
  const stride = 4 * size;
  const pixels = new Uint8ClampedArray(size * stride);
  for (let row = 0; row < size; row++) {
    pixels.set(texels.subarray(row * stride, (row + 1) * stride), (flipped ? size - 1 - row : row) * stride);
  }
  for (let alpha = 3; alpha < pixels.length; alpha += 4) pixels[alpha] = 255;
  return { size, pixels };
}
