/** OpenGL's texture objects, and the descriptors that they become. */
import { createImage, createView, defaultSampler, formatInfo } from '@tepui/simulator';
import type { Descriptor, Format, Image, ImageShape, Sampler, Swizzle } from '@tepui/simulator';
import { levelExtent, Texel } from '@tepui/simulator/unstable';
import { TestFailure } from '../outcome.js';

interface TargetShape {
  readonly dim: ImageShape['dim'];
  readonly arrayed: boolean;
  readonly samples?: number;
}

/** Under the names that end GLSL's sampler types. */
export const textureTargets = {
  '1D': { dim: '1d', arrayed: false },
  '2D': { dim: '2d', arrayed: false },
  '3D': { dim: '3d', arrayed: false },
  '2DRect': { dim: '2d', arrayed: false },
  Cube: { dim: 'cube', arrayed: false },
  '1DArray': { dim: '1d', arrayed: true },
  '2DArray': { dim: '2d', arrayed: true },
  CubeArray: { dim: 'cube', arrayed: true },
  '2DMS': { dim: '2d', arrayed: false, samples: 4 },
  '2DMSArray': { dim: '2d', arrayed: true, samples: 4 },
  Buffer: { dim: '1d', arrayed: false },
} as const satisfies Record<string, TargetShape>;

export type TextureTarget = keyof typeof textureTargets;
export type Color = readonly number[];
export type Swizzles = [Swizzle, Swizzle, Swizzle, Swizzle];
type Mutable<T> = { -readonly [K in keyof T]: T[K] };

export const depthModes: Readonly<Record<string, Swizzles>> = {
  red: ['r', 'zero', 'zero', 'one'],
  luminance: ['r', 'r', 'r', 'one'],
  intensity: ['r', 'r', 'r', 'r'],
  alpha: ['zero', 'zero', 'zero', 'r'],
};

const mostTexels = 2 ** 24;

/** An image of a size that a test has chosen. */
export function boundedImage(...[shape, levelCount]: Parameters<typeof createImage>): Image {
  const { width = 1, height = 1, depth = 1, layers = 1 } = shape;
  if (Math.min(width, height, depth, layers, levelCount ?? 1) === 0) throw new TestFailure('an image cannot be empty');
  if (width * height * depth * layers > mostTexels)
    throw new TestFailure(`this image has more than the limit of ${mostTexels} texels`);
  return createImage(shape, levelCount);
}

export class Texture {
  readonly image: Image;
  /** Unlike OpenGL's defaults, but like nearly all of piglit's textures: unfiltered, and clamped to the edge. */
  readonly sampler: Mutable<Sampler> = { ...defaultSampler, mipFilter: 'none' };
  readonly swizzle: Swizzles = ['r', 'g', 'b', 'a'];
  baseLevel = 0;
  maxLevel = 1000;
  depthMode: Swizzles | undefined = undefined;

  constructor(
    readonly target: TextureTarget,
    shape: Partial<ImageShape> & Pick<ImageShape, 'format'>,
    levelCount = 1,
  ) {
    const { dim, samples = 1 }: TargetShape = textureTargets[target];
    this.image = boundedImage({ dim, samples, ...shape }, levelCount);
  }

  /** Sets every texel. `slice` is its z or its layer. */
  paint(colorAt: (x: number, y: number, slice: number, level: number) => Color): this {
    const { image } = this;
    const format = formatInfo(image.format);
    const texel = new Texel();
    image.levels.forEach((bytes, level) => {
      const width = levelExtent(image.width, level);
      const height = levelExtent(image.height, level);
      for (let i = 0; i * format.bytes < bytes.length; i++) {
        const pixel = Math.floor(i / image.samples);
        const row = Math.floor(pixel / width);
        texel.values(format).set(colorAt(pixel % width, row % height, Math.floor(row / height), level));
        texel.write(format, bytes, i * format.bytes);
      }
    });
    return this;
  }
}

type TextureDescriptor = Pick<Descriptor, 'view' | 'sampler' | 'buffer' | 'format'>;

export interface SamplerShape {
  readonly target: TextureTarget;
  /** A format that the type can read. */
  readonly format: Format;
}

/** Takes apart the name of a sampler or image type. */
export function samplerShape(typeName: string): SamplerShape {
  const [, prefix = '', target = '', shadow = ''] = /^([iu]?)(?:sampler|image)(\w+?)(Shadow)?$/.exec(typeName) ?? [];
  if (!Object.hasOwn(textureTargets, target)) throw new TestFailure(`a test cannot bind a ${typeName}`);
  const format = shadow ? 'depth32float' : prefix === 'i' ? 'rgba32sint' : prefix ? 'rgba32uint' : 'rgba32float';
  return { target: target as TextureTarget, format };
}

/** What a shader reads where no texture is bound. */
export function missingTexture({ target, format }: SamplerShape): Texture {
  return new Texture(target, { format }).paint(() => [0, 0, 0, 1]);
}

export function sampledDescriptor(texture: Texture, depthSwizzle: Swizzles): TextureDescriptor {
  const { image, target } = texture;
  if (target === 'Buffer') return storageDescriptor(texture, image.format);
  const lastLevel = image.levels.length - 1;
  const baseLevel = Math.min(texture.baseLevel, lastLevel);
  const levelCount = Math.max(Math.min(texture.maxLevel, lastLevel) - baseLevel, 0) + 1;
  const channels = image.format.startsWith('depth') ? depthSwizzle : undefined;
  const [r, g, b, a] = texture.swizzle.map((source) => channels?.['rgba'.indexOf(source)] ?? source);
  const { arrayed } = textureTargets[target];
  const view = createView(image, { arrayed, baseLevel, levelCount, swizzle: [r, g, b, a] });
  return { view, sampler: { ...texture.sampler } };
}

/** Level 0, with its bytes taken to be in `format`. */
export function storageDescriptor({ image, target }: Texture, format: Format): TextureDescriptor {
  if (target === 'Buffer') return { buffer: image.levels[0], format };
  const { arrayed } = textureTargets[target];
  return { view: createView({ ...image, format }, { arrayed, levelCount: 1 }) };
}
