/** Images as the TMU and the tile buffer see them: the same bytes, read by the few layouts that the hardware has. */
import { textureFormats, type ColorFormat, type FormatLayout, type TextureFormat } from '@tepui/gpu-isa-backend/vc4';
import type { Image, ImageView } from '../resources.js';
import { formatInfo, type Format } from '../texture/formats.js';
import { clamp, Texel } from '../texture/texel.js';

export const maxDepth = 0xffffff;

/** For each type that an image of ours can have: how its bits lie, and which of those channels go to which byte. */
const hardwareLayouts: Partial<Record<FormatLayout['type'], readonly [Format, ImageView['swizzle']?]>> = {
  rgba8888: ['rgba8unorm'],
  rgb565: ['b5g6r5unorm'],
  rgba4444: ['abgr4unorm'],
  rgba5551: ['a1bgr5unorm'],
  alpha: ['r8unorm', ['zero', 'zero', 'zero', 'r']],
  lumalpha: ['rg8unorm', ['r', 'r', 'r', 'g']],
};

const layoutOf = (format: TextureFormat) => hardwareLayouts[textureFormats[format].type] ?? (['rgba8unorm'] as const);

export function packColor(color: ArrayLike<number>): number {
  let word = 0;
  for (let i = 0; i < 4; i++) word |= Math.round(clamp(color[i], 0, 1) * 255) << (8 * i);
  return word;
}

/** A copy of an image, with the depth in its red as the upper 24 bits of each word. */
function asDepthWords(image: Image): Image {
  const format = formatInfo(image.format);
  const texel = new Texel();
  const levels = image.levels.map((bytes) => {
    const words = Uint32Array.from({ length: bytes.length / format.bytes }, (_, i) => {
      texel.read(format, bytes, i * format.bytes);
      return Math.round(Math.fround(clamp(texel.floats[0], 0, 1) * maxDepth)) << 8;
    });
    return new Uint8Array(words.buffer);
  });
  return { ...image, levels };
}

/** A view that `isRaw` gives the TMU's own bytes. Any other stands for a copy that the driver made, in `rgba8unorm`. */
export interface StoredView extends ImageView {
  readonly isRaw: boolean;
}

/** @param format What the shader takes the texture for. Without one it expects the colours as the view shows them. */
export function storedView(view: ImageView, format: TextureFormat | undefined): StoredView {
  if (!format) return { ...view, isRaw: false };
  const [layout, swizzle = ['r', 'g', 'b', 'a'] as const] = layoutOf(format);
  // The TMU rounds what it samples to 8 bits, so a colour format that it lacks needs no converted copy.
  if (format !== 'depth24unorm' && format !== view.image.format) return { ...view, swizzle, isRaw: true };
  const image = format === 'depth24unorm' ? asDepthWords(view.image) : view.image;
  return { ...view, image: { ...image, format: layout }, swizzle, isRaw: true };
}

/** @param format What the shader draws to. Without one it gives red first, and the driver puts that in its place. */
export function tileView(image: Image, format: ColorFormat | undefined): Image {
  return format ? { ...image, format: layoutOf(format)[0] } : image;
}
