/** Writes the hardware's descriptors, as a driver does. */
import {
  bufferDescriptor,
  channelSelect,
  Dim,
  firstImageType,
  imageDescriptor,
  packFields,
  RangeCheck,
  samplerDescriptor,
} from '@tepui/gpu-isa-backend/rdna3-emulator';
import type { ImageView, Sampler, Swizzle } from '../resources.js';
import { formatInfo, type Format } from '../texture/formats.js';
import { clamp } from '../texture/texel.js';
import {
  borderFromTable,
  channelNumbers,
  compareNumbers,
  filterNumbers,
  hardwareFormat,
  mipFilterNumbers,
  wrapNumbers,
} from './formats.js';

type BufferFields = Partial<Record<keyof typeof bufferDescriptor, number>>;

const rgba: readonly Swizzle[] = ['r', 'g', 'b', 'a'];
const missingChannels: readonly Swizzle[] = ['zero', 'zero', 'zero', 'one'];

function channelsField(swizzle: readonly Swizzle[]): number {
  const [x, y, z, w] = swizzle.map((name) => channelNumbers[name]);
  return channelSelect(x, y, z, w);
}

const splitAddress = (address: number) => ({ addressLow: address >>> 0, addressHigh: Math.floor(address / 2 ** 32) });

function buffer(address: number, format: Format, fields: BufferFields): Uint32Array {
  const count = formatInfo(format).bits.length;
  const channels = channelsField([...rgba.slice(0, count), ...missingChannels.slice(count)]);
  const common = { ...splitAddress(address), format: hardwareFormat(format), channels };
  return packFields(bufferDescriptor, { ...common, ...fields }, 4);
}

export function rawBuffer(address: number, bytes: number): Uint32Array {
  return buffer(address, 'r32float', { records: bytes, rangeCheck: RangeCheck.raw });
}

/** Texels or vertex attributes. With a stride of 0, every index reads the first. */
export function typedBuffer(address: number, bytes: number, format: Format, stride: number): Uint32Array {
  if (stride === 0) return buffer(address, format, { records: bytes, rangeCheck: RangeCheck.raw });
  const records = Math.max(Math.floor((bytes - formatInfo(format).bytes) / stride) + 1, 0);
  return buffer(address, format, { records, stride, rangeCheck: RangeCheck.index });
}

/** It interleaves the 16-byte parameters of 32 vertices. The shader supplies the stride. */
export function attributeRing(address: number, bytes: number): Uint32Array {
  return buffer(address, 'rgba32float', {
    records: bytes,
    swizzle: 3,
    indexStride: 2,
    rangeCheck: RangeCheck.indexAndOffset,
  });
}

function dimOf({ image: { dim, samples }, arrayed }: ImageView): number {
  if (dim === '3d' || dim === 'cube') return Dim[dim];
  if (samples > 1) return arrayed ? Dim['2d_msaa_array'] : Dim['2d_msaa'];
  return arrayed ? Dim[`${dim}_array`] : Dim[dim];
}

export function imageView(address: number, view: ImageView): Uint32Array {
  const { image, baseLevel, levelCount, swizzle } = view;
  const sampleBits = Math.log2(image.samples);
  const fields = {
    ...splitAddress(address / 256),
    type: firstImageType + dimOf(view),
    format: hardwareFormat(image.format),
    channels: channelsField(swizzle),
    width: image.width - 1,
    height: image.height - 1,
    depth: image.depth * image.layers - 1,
    maxMip: sampleBits || image.levels.length - 1,
    baseLevel,
    lastLevel: sampleBits || baseLevel + levelCount - 1,
  };
  return packFields(imageDescriptor, fields, 8);
}

const fixedPoint = (value: number, low: number, high: number): number => Math.round(clamp(value, low, high) * 256);

export function sampler(state: Sampler, borderIndex: number): Uint32Array {
  const [wrapX, wrapY, wrapZ] = state.wrap.map((wrap) => wrapNumbers[wrap]);
  const fields = {
    wrapX,
    wrapY,
    wrapZ,
    compare: compareNumbers[state.compare],
    magFilter: filterNumbers[state.magFilter],
    minFilter: filterNumbers[state.minFilter],
    mipFilter: mipFilterNumbers[state.mipFilter],
    minLod: fixedPoint(state.minLod, 0, 15),
    maxLod: fixedPoint(state.maxLod, 0, 15),
    lodBias: fixedPoint(state.lodBias, -32, 31) & 0x3fff,
    borderType: borderFromTable,
    borderIndex,
  };
  return packFields(samplerDescriptor, fields, 4);
}
