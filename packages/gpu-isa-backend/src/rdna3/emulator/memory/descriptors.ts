/** Decodes image and sampler descriptors. */
import {
  Dim,
  firstImageType,
  imageDescriptor,
  imageFormatNames,
  readField,
  samplerDescriptor,
} from '../../isa/index.js';
import { signExtend } from '../alu/bits.js';
import { stop } from '../error.js';
import type { ImageState, SamplerState } from '../texture-unit.js';

/** A descriptor with no type is null: it reads as zeros, and drops writes. */
export function decodeImage(words: Int32Array): ImageState | undefined {
  const field = (name: keyof typeof imageDescriptor): number => readField(words, imageDescriptor[name]);
  if (words.every((word) => word === 0)) return undefined;
  const dim = field('type') - firstImageType;
  if (dim < 0) stop('its resource is no image descriptor');
  if (field('baseLayer') !== 0) stop('the emulator does not model views that start past the first layer');
  const multisampled = dim >= Dim['2d_msaa'];
  return {
    address: (field('addressHigh') * 2 ** 32 + field('addressLow')) * 256,
    format: imageFormatNames.at(field('format')) ?? stop(`image format ${field('format')} is unknown`),
    dim,
    width: field('width') + 1,
    height: field('height') + 1,
    depth: field('depth') + 1,
    baseLevel: field('baseLevel'),
    levelCount: multisampled ? 1 : field('lastLevel') - field('baseLevel') + 1,
    samples: multisampled ? 1 << field('lastLevel') : 1,
    channels: [0, 3, 6, 9].map((shift) => (field('channels') >> shift) & 7),
  };
}

export function decodeSampler(words: Int32Array): SamplerState {
  const field = (name: keyof typeof samplerDescriptor): number => readField(words, samplerDescriptor[name]);
  return {
    wrap: [field('wrapX'), field('wrapY'), field('wrapZ')],
    compare: field('compare'),
    unnormalized: field('unnormalized') === 1,
    magFilter: field('magFilter'),
    minFilter: field('minFilter'),
    mipFilter: field('mipFilter'),
    minLod: field('minLod') / 256,
    maxLod: field('maxLod') / 256,
    lodBias: signExtend(field('lodBias'), 14) / 256,
    borderType: field('borderType'),
    borderIndex: field('borderIndex'),
  };
}

/** Reads the descriptor in some SGPRs, and decodes it again only when they change. */
export function descriptorReader<State>(first: number, count: number, decode: (words: Int32Array) => State) {
  let last: { readonly words: Int32Array; readonly state: State } | undefined;
  return (scalars: Int32Array): State => {
    if (!last?.words.every((word, index) => word === scalars[first + index])) {
      const words = scalars.slice(first, first + count);
      last = { words, state: decode(words) };
    }
    return last.state;
  };
}
