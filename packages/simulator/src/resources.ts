/** The memory that shaders work on. It is all plain data, which a device reads and writes in place. */
import { checkOptions, type OptionShapes } from '@tepui/core';
import { formatInfo, type Format } from './texture/formats.js';

/** All there is to an image but its texels. */
export interface ImageShape {
  /** A cube's faces are its layers, six for each cube, in the order +X, -X, +Y, -Y, +Z, -Z. */
  readonly dim: '1d' | '2d' | '3d' | 'cube';
  readonly format: Format;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly layers: number;
  readonly samples: number;
}

/** A texture, a storage image or a render target. */
export interface Image extends ImageShape {
  /** The tightly packed texels of each mipmap level. Samples vary fastest, then x, y, and z or the layer. */
  readonly levels: readonly Uint8Array[];
}

/** Where one channel of a view comes from. */
export type Swizzle = 'r' | 'g' | 'b' | 'a' | 'zero' | 'one';

/** The part of an image that a shader sees. */
export interface ImageView {
  readonly image: Image;
  readonly arrayed: boolean;
  readonly baseLevel: number;
  readonly levelCount: number;
  readonly swizzle: readonly [Swizzle, Swizzle, Swizzle, Swizzle];
}

/** How a sampler chooses among texels or levels. */
export type Filter = 'nearest' | 'linear';
/** What a sampler does outside the image. */
export type Wrap = 'repeat' | 'mirrored-repeat' | 'clamp-to-edge' | 'clamp-to-border' | 'mirror-clamp-to-edge';
/** The test of a shadow sampler, or of depth. */
export type CompareOp =
  'never' | 'less' | 'equal' | 'less-equal' | 'greater' | 'not-equal' | 'greater-equal' | 'always';

/** How texels are chosen and filtered. */
export interface Sampler {
  readonly magFilter: Filter;
  readonly minFilter: Filter;
  /** With `none`, only the view's first level is read. */
  readonly mipFilter: Filter | 'none';
  readonly wrap: readonly [Wrap, Wrap, Wrap];
  readonly lodBias: number;
  readonly minLod: number;
  readonly maxLod: number;
  /** Used by the instructions that take a reference value. */
  readonly compare: CompareOp;
  readonly borderColor: readonly [number, number, number, number];
  /** Coordinates count texels, as Vulkan allows. This is not for a rectangle texture, whose coordinates the compiler scales. */
  readonly unnormalized?: boolean;
}

/** Takes the nearest texel, and clamps to the edge. */
export const defaultSampler: Sampler = {
  magFilter: 'nearest',
  minFilter: 'nearest',
  mipFilter: 'nearest',
  wrap: ['clamp-to-edge', 'clamp-to-edge', 'clamp-to-edge'],
  lodBias: 0,
  minLod: -1000,
  maxLod: 1000,
  compare: 'less-equal',
  borderColor: [0, 0, 0, 0],
};

/** The width, height or depth of a mipmap level. */
export function levelExtent(extent: number, level: number): number {
  return Math.max(1, extent >> level);
}

/** Another image will do as a shape. */
const imageShapes: OptionShapes<Partial<Image> & Pick<Image, 'format'>> = {
  format: 'string',
  'dim?': new Set(['1d', '2d', '3d', 'cube']),
  'width?': 'count',
  'height?': 'count',
  'depth?': 'count',
  'layers?': 'count',
  'samples?': 'count',
  'levels?': ['bytes'],
};

/** An image of zeros. It is two-dimensional, and each extent is 1, unless `shape` says otherwise. */
export function createImage(shape: Partial<ImageShape> & Pick<ImageShape, 'format'>, levelCount = 1): Image {
  checkOptions(shape, imageShapes);
  const { format, dim = '2d', width = 1, height = 1, depth = 1, layers = dim === 'cube' ? 6 : 1, samples = 1 } = shape;
  const levels = Array.from({ length: levelCount }, (_, level) => {
    const pixels = levelExtent(width, level) * levelExtent(height, level) * levelExtent(depth, level);
    return new Uint8Array(pixels * layers * samples * formatInfo(format).bytes);
  });
  return { dim, format, width, height, depth, layers, samples, levels };
}

const viewShapes: OptionShapes<Partial<Omit<ImageView, 'image'>>> = {
  'arrayed?': 'boolean',
  'baseLevel?': 'count',
  'levelCount?': 'count',
  'swizzle?': [new Set(['r', 'g', 'b', 'a', 'zero', 'one'])],
};

/** A view of the whole of `image`, but for what `options` says. */
export function createView(image: Image, options: Partial<Omit<ImageView, 'image'>> = {}): ImageView {
  checkOptions(options, viewShapes);
  const arrayed = image.layers > (image.dim === 'cube' ? 6 : 1);
  return { image, arrayed, baseLevel: 0, levelCount: image.levels.length, swizzle: ['r', 'g', 'b', 'a'], ...options };
}

const swizzleLetters: Readonly<Record<Swizzle, string>> = { r: 'r', g: 'g', b: 'b', a: 'a', zero: '0', one: '1' };

/** A view's swizzle as the targets' options take it, such as `bgr1`. */
export const spellSwizzle = ({ swizzle }: ImageView): string =>
  swizzle.map((source) => swizzleLetters[source]).join('');
