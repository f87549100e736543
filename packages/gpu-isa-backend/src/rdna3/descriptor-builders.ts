/** The descriptors that a driver writes into its sets and tables, from plain descriptions. */
import { checkOptions, misfit, type OptionShapes, type ResourceKind } from '@tepui/core';
import { descriptorBytes } from './abi.js';
import { packFields } from './isa/bit-fields.js';
import { bufferDescriptor, Channel, channelSelect, firstImageType, imageDescriptor } from './isa/descriptors.js';
import { RangeCheck, samplerDescriptor, Wrap } from './isa/descriptors.js';
import { bufferFormatNames, channelWidths, formatNumber, imageFormatNames, type FormatName } from './isa/formats.js';
import { Dim } from './isa/instruction.js';

const channels = { r: Channel.x, g: Channel.y, b: Channel.z, a: Channel.w, zero: Channel.zero, one: Channel.one };
const wraps = {
  repeat: Wrap.repeat,
  'mirrored-repeat': Wrap.mirror,
  'clamp-to-edge': Wrap.edge,
  'mirror-clamp-to-edge': Wrap.mirrorOnceEdge,
  'clamp-to-border': Wrap.border,
};

// The hardware's number for each of these is its place in the list.
// prettier-ignore
const comparisons = ['never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always'] as const;
const filters = ['nearest', 'linear'] as const;
const mipFilters = ['none', ...filters] as const;
const borders = ['transparent-black', 'opaque-black', 'opaque-white'] as const;
const borderFromTable = borders.length;

/** For `buildBufferDescriptor`. */
export interface BufferDescription {
  readonly address: number;
  readonly bytes: number;
  /** Of texels or vertex attributes. A uniform or storage buffer has none. */
  readonly format?: FormatName;
  /** By default the format's size. With 0, every index reads the first element. */
  readonly stride?: number;
  /** The channel that each component is read from, as `['b', 'g', 'r', 'a']` for BGRA. The default is an image's. */
  readonly swizzle?: readonly ('r' | 'g' | 'b' | 'a' | 'zero' | 'one')[];
}

/** For `buildImageDescriptor`. A count is 1 by default, and the view has all the image's levels and layers. */
export interface ImageDescription {
  /** A multiple of 256. */
  readonly address: number;
  readonly dim: '1d' | '2d' | '3d' | 'cube';
  readonly arrayed?: boolean;
  readonly format: FormatName;
  readonly width: number;
  readonly height?: number;
  readonly depth?: number;
  /** Each face of a cube counts. */
  readonly layers?: number;
  readonly levels?: number;
  readonly samples?: number;
  /** How the texels are tiled: the hardware's `SW_MODE`, as the surface was allocated. */
  readonly tiling?: number;
  readonly baseLevel?: number;
  readonly levelCount?: number;
  readonly baseLayer?: number;
  readonly layerCount?: number;
  /** By default, a channel that the format lacks reads 0, or 1 for alpha. */
  readonly swizzle?: readonly ('r' | 'g' | 'b' | 'a' | 'zero' | 'one')[];
}

/** For `buildSamplerDescriptor`. By default it takes the nearest texel, of any level, and repeats. */
export interface SamplerDescription {
  readonly magFilter?: 'nearest' | 'linear';
  readonly minFilter?: 'nearest' | 'linear';
  readonly mipFilter?: 'none' | 'nearest' | 'linear';
  /** For each of three axes. */
  readonly wrap?: readonly (
    'repeat' | 'mirrored-repeat' | 'clamp-to-edge' | 'mirror-clamp-to-edge' | 'clamp-to-border'
  )[];
  readonly lodBias?: number;
  readonly minLod?: number;
  readonly maxLod?: number;
  readonly compare?: 'never' | 'less' | 'equal' | 'less-equal' | 'greater' | 'not-equal' | 'greater-equal' | 'always';
  /** A number is an index into the driver's table of border colours. */
  readonly border?: 'transparent-black' | 'opaque-black' | 'opaque-white' | number;
  /** Coordinates count texels, as with Vulkan's `unnormalizedCoordinates`. */
  readonly unnormalized?: boolean;
}

const between =
  (least: number, most: number, step = 1) =>
  (value: number, path: string) => {
    if (typeof value === 'number' && value >= least && value <= most && value % step === 0) return;
    throw misfit(path, `${step > 1 ? `a multiple of ${step}` : 'a whole number'} from ${least} to ${most}`);
  };
const listOf = (length: number, table: object) => (value: readonly unknown[], path: string) => {
  if (value.length !== length) throw misfit(path, `a list of ${length}`);
  return [new Set(Object.keys(table))] as const;
};
const anyAddress = (alignment: number) => between(0, 2 ** 48 - alignment, alignment);

const splitAddress = (address: number) => ({ addressLow: address >>> 0, addressHigh: Math.floor(address / 2 ** 32) });

function channelsField(format: FormatName, swizzle?: ImageDescription['swizzle']): number {
  const count = channelWidths(format).length;
  const natural = (['r', 'g', 'b', 'a'] as const).map((name, i) => (i < count ? name : i < 3 ? 'zero' : 'one'));
  const [x, y, z, w] = (swizzle ?? natural).map((name) => channels[name]);
  return channelSelect(x, y, z, w);
}

function buffer(address: number, format: FormatName, fields: Partial<Record<keyof typeof bufferDescriptor, number>>) {
  const common = { ...splitAddress(address), format: formatNumber(format), channels: channelsField(format) };
  return packFields(bufferDescriptor, { ...common, ...fields }, 4);
}

/** Four words, for a uniform, storage, texel or vertex buffer. Accesses past `bytes` are out of range. */
export function buildBufferDescriptor(description: BufferDescription): Uint32Array {
  checkOptions(description, {
    address: anyAddress(1),
    bytes: 'count',
    'format?': new Set(bufferFormatNames.slice(1)),
    'stride?': between(0, 2 ** 14 - 1),
    'swizzle?': listOf(4, channels),
  } satisfies OptionShapes<BufferDescription>);
  const { address, bytes, format } = description;
  if (!format && description.stride) throw misfit('format', 'given with a stride');
  const elementBytes = format ? channelWidths(format).reduce((sum, width) => sum + width) / 8 : 0;
  const { stride = elementBytes } = description;
  if (!format) return buffer(address, '32_FLOAT', { records: bytes, rangeCheck: RangeCheck.raw });
  const swizzled = { channels: channelsField(format, description.swizzle) };
  if (stride === 0) return buffer(address, format, { ...swizzled, records: bytes, rangeCheck: RangeCheck.raw });
  const records = Math.max(Math.floor((bytes - elementBytes) / stride) + 1, 0);
  return buffer(address, format, { ...swizzled, records, stride, rangeCheck: RangeCheck.index });
}

/** What stands for no resource. Loads through it give zero, as do queries, and stores are dropped. */
export function buildNullDescriptor(kind: ResourceKind): Uint32Array {
  checkOptions({ kind }, { kind: new Set(Object.keys(descriptorBytes)) });
  return new Uint32Array(descriptorBytes[kind] / 4);
}

/** Four words, for the ring that interleaves the 16-byte parameters of 32 vertices. The shader supplies the stride. */
export function buildAttributeRingDescriptor(ring: Pick<BufferDescription, 'address' | 'bytes'>): Uint32Array {
  checkOptions(ring, { address: anyAddress(1), bytes: 'count' });
  const fields = { records: ring.bytes, swizzle: 3, indexStride: 2, rangeCheck: RangeCheck.indexAndOffset };
  return buffer(ring.address, '32_32_32_32_FLOAT', fields);
}

function dimOf({ dim, arrayed, samples = 1 }: ImageDescription): number {
  if (dim === '3d' || dim === 'cube') return Dim[dim];
  if (samples > 1) return arrayed ? Dim['2d_msaa_array'] : Dim['2d_msaa'];
  return arrayed ? Dim[`${dim}_array`] : Dim[dim];
}

/** Eight words, for a texture or a storage image that is not compressed. */
export function buildImageDescriptor(description: ImageDescription): Uint32Array {
  checkOptions(description, {
    address: anyAddress(256),
    dim: new Set(['1d', '2d', '3d', 'cube']),
    'arrayed?': 'boolean',
    format: new Set(imageFormatNames.slice(1)),
    width: between(1, 2 ** 14),
    'height?': between(1, 2 ** 14),
    'depth?': between(1, 2 ** 13),
    'layers?': between(1, 2 ** 13),
    'levels?': between(1, 16),
    'samples?': new Set([1, 2, 4, 8]),
    'tiling?': between(0, 31),
    'baseLevel?': 'count',
    'levelCount?': between(1, 16),
    'baseLayer?': 'count',
    'layerCount?': between(1, 2 ** 13),
    'swizzle?': listOf(4, channels),
  } satisfies OptionShapes<ImageDescription>);
  const { address, dim, format, width, height = 1, depth = 1, levels = 1, samples = 1, tiling = 0 } = description;
  const { layers = dim === 'cube' ? 6 : 1, baseLevel = 0, baseLayer = 0 } = description;
  const { levelCount = Math.max(levels - baseLevel, 1), layerCount = Math.max(layers - baseLayer, 1) } = description;
  if (baseLevel + levelCount > levels) throw misfit('baseLevel + levelCount', `at most the image's ${levels} levels`);
  if (baseLayer + layerCount > layers) throw misfit('baseLayer + layerCount', `at most the image's ${layers} layers`);
  const sampleBits = Math.log2(samples);
  const fields = {
    ...splitAddress(address / 256),
    type: firstImageType + dimOf(description),
    format: formatNumber(format),
    channels: channelsField(format, description.swizzle),
    tiling,
    width: width - 1,
    height: height - 1,
    depth: (dim === '3d' ? depth : baseLayer + layerCount) - 1,
    baseLayer,
    maxMip: sampleBits || levels - 1,
    baseLevel,
    lastLevel: sampleBits || baseLevel + levelCount - 1,
  };
  return packFields(imageDescriptor, fields, 8);
}

const fixedPoint = (value: number, low: number, high: number): number =>
  Math.round(Math.min(Math.max(value, low), high) * 256);

/** Four words. */
export function buildSamplerDescriptor(description: SamplerDescription = {}): Uint32Array {
  checkOptions(description, {
    'magFilter?': new Set(filters),
    'minFilter?': new Set(filters),
    'mipFilter?': new Set(mipFilters),
    'wrap?': listOf(3, wraps),
    'lodBias?': 'number',
    'minLod?': 'number',
    'maxLod?': 'number',
    'compare?': new Set(comparisons),
    'unnormalized?': 'boolean',
    'border?': (value: unknown) => (typeof value === 'number' ? between(0, 4095) : new Set(borders)),
  } satisfies OptionShapes<SamplerDescription>);
  const { magFilter = 'nearest', minFilter = 'nearest', mipFilter = 'nearest', compare = 'never' } = description;
  const { wrap = ['repeat', 'repeat', 'repeat'], border = 'transparent-black' } = description;
  const { lodBias = 0, minLod = 0, maxLod = Infinity } = description;
  const [wrapX, wrapY, wrapZ] = wrap.map((mode) => wraps[mode]);
  const fields = {
    wrapX,
    wrapY,
    wrapZ,
    unnormalized: Number(description.unnormalized === true),
    compare: comparisons.indexOf(compare),
    magFilter: filters.indexOf(magFilter),
    minFilter: filters.indexOf(minFilter),
    mipFilter: mipFilters.indexOf(mipFilter),
    minLod: fixedPoint(minLod, 0, 15),
    maxLod: fixedPoint(maxLod, 0, 15),
    lodBias: fixedPoint(lodBias, -32, 31) & 0x3fff,
    borderType: typeof border === 'number' ? borderFromTable : borders.indexOf(border),
    borderIndex: typeof border === 'number' ? border : 0,
  };
  return packFields(samplerDescriptor, fields, 4);
}
