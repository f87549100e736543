/** The words that tell the TMU where a texture is, and how to sample it. */
import { checkOptions, misfit, type OptionShapes } from '@tepui/core';

// The hardware's number for each of these is its place in the list.
// prettier-ignore
const types = [
  'rgba8888', 'rgbx8888', 'rgba4444', 'rgba5551', 'rgb565', 'luminance', 'alpha', 'lumalpha', 'etc1', 's16f', 's8', 's16',
  'bw1', 'a4', 'a1', 'rgba64', 'rgba32r', 'yuv422r',
];
const wraps = ['repeat', 'clamp-to-edge', 'mirrored-repeat', 'clamp-to-border'];
const filters = ['linear', 'nearest'];
/** The filter within a level, then the one among levels. */
// prettier-ignore
const minFilters = ['linear none', 'nearest none', 'nearest nearest', 'nearest linear', 'linear nearest', 'linear linear'];

const maxExtent = 2048;
const page = 4096;
const cubeMode = 1 << 9;
const cubeStrideParameter = 1 << 30;

/** For `buildTextureConfig`. By default it has one level, of which the nearest texel is taken, and it repeats. */
export interface TextureDescription {
  /** Of level 0, and a multiple of 4096. Under Linux it is an offset into a buffer object. */
  readonly address: number;
  /** One of the types that the TMU reads as 8 bits a channel, as our code expects. `rgba8888` by default. */
  readonly type?:
    | 'rgba8888'
    | 'rgbx8888'
    | 'rgba4444'
    | 'rgba5551'
    | 'rgb565'
    | 'luminance'
    | 'alpha'
    | 'lumalpha'
    | 'etc1'
    | 'rgba32r';
  readonly width: number;
  readonly height: number;
  readonly levels?: number;
  /** Makes it a cube map, with this many bytes from face to face: a multiple of 4096. */
  readonly cubeStride?: number;
  readonly magFilter?: 'nearest' | 'linear';
  readonly minFilter?: 'nearest' | 'linear';
  readonly mipFilter?: 'none' | 'nearest' | 'linear';
  /** For s and t. */
  readonly wrap?: readonly ('repeat' | 'clamp-to-edge' | 'mirrored-repeat' | 'clamp-to-border')[];
  /** As the uniform says. */
  readonly explicitLod?: boolean;
}

const between =
  (least: number, most: number, step = 1) =>
  (value: number, path: string) => {
    if (typeof value === 'number' && value >= least && value <= most && value % step === 0) return;
    throw misfit(path, `${step > 1 ? `a multiple of ${step}` : 'a whole number'} from ${least} to ${most}`);
  };

/** The three words, of which a `texture-config` uniform takes the one at its `parameter`. */
export function buildTextureConfig(description: TextureDescription): Uint32Array {
  checkOptions(description, {
    address: between(0, 2 ** 32 - page, page),
    'type?': new Set([...types.slice(0, types.indexOf('etc1') + 1), 'rgba32r']),
    width: between(1, maxExtent),
    height: between(1, maxExtent),
    'levels?': between(1, 16),
    'cubeStride?': between(page, 2 ** 30 - page, page),
    'magFilter?': new Set(filters),
    'minFilter?': new Set(filters),
    'mipFilter?': new Set(['none', ...filters]),
    'wrap?': [new Set(wraps)],
    'explicitLod?': 'boolean',
  } satisfies OptionShapes<TextureDescription>);
  const { address, width, height, levels = 1, cubeStride = 0, explicitLod = false } = description;
  const {
    magFilter = 'nearest',
    minFilter = 'nearest',
    mipFilter = 'nearest',
    wrap = ['repeat', 'repeat'],
  } = description;
  if (wrap.length !== 2) throw misfit('wrap', 'a list of 2');
  const type = types.indexOf(description.type ?? 'rgba8888');
  const [wrapS, wrapT] = wrap.map((mode) => wraps.indexOf(mode));
  const filtering = (filters.indexOf(magFilter) << 7) | (minFilters.indexOf(`${minFilter} ${mipFilter}`) << 4);
  return Uint32Array.of(
    address | (cubeStride ? cubeMode : 0) | ((type & 15) << 4) | (levels - 1),
    ((type >> 4) << 31) | ((height % maxExtent) << 20) | ((width % maxExtent) << 8) | filtering | (wrapT << 2) | wrapS,
    cubeStrideParameter | cubeStride | Number(explicitLod),
  );
}
