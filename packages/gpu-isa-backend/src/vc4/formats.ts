/**
 * The formats of textures and of the colour buffer. The TMU and the tile buffer know only a few layouts, and give a
 * shader four bytes in their own order. Which byte is which channel, and what it means, is compiled into the shader.
 */
import type { TextureDescription } from './texture-config.js';

/** The formats that can be drawn to. A name lists the channels from the lowest bits up. */
export type ColorFormat = `${'rgb' | 'bgr'}${'a' | 'x'}8${'unorm' | 'srgb'}` | `${'b5g6r5' | 'r5g6b5'}unorm`;

/** The formats that can be sampled. `depth24unorm` is the upper 24 bits of a word, as the tile buffer stores depth. */
export type TextureFormat =
  ColorFormat | `${'abgr4' | 'argb4' | 'bgra4' | 'a1bgr5' | 'a1rgb5' | 'r8' | 'rg8' | 'depth24'}unorm` | 'etc1';

/** How the hardware holds a format. */
export interface FormatLayout {
  /** For the texture's configuration, or for a colour buffer that of the tile buffer's stores and loads. */
  readonly type: NonNullable<TextureDescription['type']>;
  /** For red, green, blue and alpha: which of the bytes `r`, `g`, `b` and `a` holds it, or the constant `0` or `1`. */
  readonly channels: string;
  /** Whether red, green and blue are on the sRGB curve, or the word is a depth. */
  readonly encoding?: 'srgb' | 'depth';
}

const layout = (type: FormatLayout['type'], channels: string, encoding?: FormatLayout['encoding']): FormatLayout => ({
  type,
  channels,
  encoding,
});

/** The formats that the option `color` may name. */
// prettier-ignore
export const colorFormats: Readonly<Record<ColorFormat, FormatLayout>> = {
  rgba8unorm: layout('rgba8888', 'rgba'), rgba8srgb: layout('rgba8888', 'rgba', 'srgb'),
  rgbx8unorm: layout('rgba8888', 'rgb1'), rgbx8srgb: layout('rgba8888', 'rgb1', 'srgb'),
  bgra8unorm: layout('rgba8888', 'bgra'), bgra8srgb: layout('rgba8888', 'bgra', 'srgb'),
  bgrx8unorm: layout('rgba8888', 'bgr1'), bgrx8srgb: layout('rgba8888', 'bgr1', 'srgb'),
  b5g6r5unorm: layout('rgb565', 'rgb1'), r5g6b5unorm: layout('rgb565', 'bgr1'),
};

/** The formats that the option `textures` may name. */
// prettier-ignore
export const textureFormats: Readonly<Record<TextureFormat, FormatLayout>> = {
  ...colorFormats,
  abgr4unorm: layout('rgba4444', 'rgba'), argb4unorm: layout('rgba4444', 'bgra'), bgra4unorm: layout('rgba4444', 'gbar'),
  a1bgr5unorm: layout('rgba5551', 'rgba'), a1rgb5unorm: layout('rgba5551', 'bgra'),
  r8unorm: layout('alpha', 'a001'), rg8unorm: layout('lumalpha', 'ra01'), etc1: layout('etc1', 'rgb1'),
  depth24unorm: layout('rgba8888', 'r001', 'depth'),
};

export const maxDepth = 0xffffff;

/** Picks four values by a swizzle such as `bgr1`. */
export function swizzled<T>(swizzle: string, values: readonly T[], constant: (value: number) => T): T[] {
  return Array.from(swizzle, (letter) =>
    letter === '0' || letter === '1' ? constant(+letter) : values['rgba'.indexOf(letter)],
  );
}

/** From red, green, blue and alpha to the four bytes. A byte that holds no channel gets nothing. */
export function toBytes<T>({ channels }: FormatLayout, color: readonly T[]): (T | undefined)[] {
  return Array.from('rgba', (byte) => (channels.includes(byte) ? color[channels.indexOf(byte)] : undefined));
}
