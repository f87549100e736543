/** The simulator's texture unit, as the emulator's. All that it knows of a view or a sampler comes from descriptors. */
import { EmulationError } from '@tepui/gpu-isa-backend/rdna3-emulator';
import type {
  FormatName,
  ImageState,
  SamplerState,
  TextureUnit as EmulatorTextureUnit,
} from '@tepui/gpu-isa-backend/rdna3-emulator';
import { Dim } from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import { defaultSampler, type Image, type ImageView, type Sampler } from '../resources.js';
import type { FormatInfo } from '../texture/formats.js';
import { TextureUnit } from '../texture/unit.js';
import {
  borderFromTable,
  channelNumbers,
  compareNumbers,
  describeFormat,
  filterNumbers,
  mipFilterNumbers,
  nameOf,
  wrapNumbers,
} from './formats.js';

type Color = Sampler['borderColor'];

const arrayedDims: readonly number[] = [Dim['1d_array'], Dim['2d_array'], Dim['2d_msaa_array']];
const fixedBorders: readonly Color[] = [
  [0, 0, 0, 0],
  [0, 0, 0, 1],
  [1, 1, 1, 1],
];

function cached<Key, Value>(cache: Map<Key, Value>, key: Key, make: (key: Key) => Value): Value {
  let value = cache.get(key);
  if (value === undefined) cache.set(key, (value = make(key)));
  return value;
}

export class Textures implements EmulatorTextureUnit {
  /** By address. How texels lie in memory is private to a texture unit, and here it is the image's own order. */
  readonly images = new Map<number, Image>();
  readonly borderColors: Color[] = [];

  private readonly unit = new TextureUnit();
  readonly coordinate = this.unit.coordinate;
  readonly ddx = this.unit.ddx;
  readonly ddy = this.unit.ddy;
  readonly offset = this.unit.offset;
  readonly texel = this.unit.texel.words;

  private sampler = defaultSampler;
  private readonly views = new Map<ImageState, ImageView>();
  private readonly samplers = new Map<SamplerState, Sampler>();
  private readonly formats = new Map<string, FormatInfo>();

  bind(image: ImageState, sampler?: SamplerState): void {
    this.unit.bind(cached(this.views, image, (state) => this.viewOf(state)));
    if (sampler) this.sampler = cached(this.samplers, sampler, (state) => this.samplerOf(state));
  }

  levelOfDetail(): number {
    return this.unit.levelOfDetail();
  }

  accessedLevel(lod: number): number {
    return this.unit.accessedLevel(this.sampler, lod);
  }

  sample(lod: number, reference: number | undefined): void {
    this.compareWith(reference);
    this.unit.sample(this.sampler, lod);
  }

  gather(channel: number, reference: number | undefined): void {
    this.compareWith(reference);
    this.unit.gather(this.sampler, channel);
  }

  load(level: number, sample: number): void {
    this.unit.load(level, sample);
  }

  store(level: number, sample: number): void {
    this.unit.store(level, sample);
  }

  readElement(format: FormatName, bytes: Uint8Array, offset: number): void {
    this.unit.texel.read(cached(this.formats, format, describeFormat), bytes, offset);
  }

  writeElement(format: FormatName, bytes: Uint8Array, offset: number): void {
    this.unit.texel.write(cached(this.formats, format, describeFormat), bytes, offset);
  }

  private compareWith(reference: number | undefined): void {
    this.unit.comparing = reference !== undefined;
    this.unit.reference = reference ?? 0;
  }

  private viewOf({ address, dim, baseLevel, levelCount, channels }: ImageState): ImageView {
    const image = this.images.get(address);
    if (!image) throw new EmulationError(`page fault: there is no image at 0x${address.toString(16)}`);
    const [r, g, b, a] = channels.map((channel) => nameOf(channelNumbers, channel));
    return { image, arrayed: arrayedDims.includes(dim), baseLevel, levelCount, swizzle: [r, g, b, a] };
  }

  private samplerOf(state: SamplerState): Sampler {
    const { minLod, maxLod, lodBias, borderType, borderIndex, unnormalized } = state;
    const [s, t, r] = state.wrap.map((wrap) => nameOf(wrapNumbers, wrap));
    return {
      magFilter: nameOf(filterNumbers, state.magFilter),
      minFilter: nameOf(filterNumbers, state.minFilter),
      mipFilter: nameOf(mipFilterNumbers, state.mipFilter),
      wrap: [s, t, r],
      lodBias,
      minLod,
      maxLod,
      unnormalized,
      compare: nameOf(compareNumbers, state.compare),
      borderColor: borderType === borderFromTable ? this.borderColors[borderIndex] : fixedBorders[borderType],
    };
  }
}
