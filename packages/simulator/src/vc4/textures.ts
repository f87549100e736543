/** The simulator's texture unit as the TMU. Filters and wrap modes reach it only through the configuration words. */
import { buildTextureConfig, textureFormats, type TextureFormat } from '@tepui/gpu-isa-backend/vc4';
import { EmulationError, laneCount, type Lookup, type Row } from '@tepui/gpu-isa-backend/vc4-emulator';
import { UnsupportedByDevice, type Descriptor } from '../device.js';
import { defaultSampler, levelExtent, type ImageView, type Sampler } from '../resources.js';
import { TextureUnit } from '../texture/unit.js';
import { packColor, storedView, type StoredView } from './memory-layouts.js';

// prettier-ignore
const minFilters = [
  ['linear', 'none'], ['nearest', 'none'], ['nearest', 'nearest'], ['nearest', 'linear'], ['linear', 'nearest'],
  ['linear', 'linear'],
] as const;
const magFilters = ['linear', 'nearest'] as const;
const wraps = ['repeat', 'clamp-to-edge', 'mirrored-repeat', 'clamp-to-border'] as const;
const maxExtent = 2048;
const pageBits = 12;
const cubeMode = 1 << 9;
const strideMask = 0x3ffff << pageBits;

/** Whether a configuration gives the distance between its faces, if it has any. */
export function hasCubeStride([first, , third = 0]: readonly number[]): boolean {
  return !(first & cubeMode) || (third >>> 30 === 1 && (third & strideMask) !== 0);
}

/** The TMU would filter each byte of a depth by itself. The shader can filter instead, but only one flat level. */
function unfiltered({ image, levelCount }: ImageView, { magFilter, minFilter, mipFilter }: Sampler) {
  const hasLevels = levelCount > 1 && mipFilter !== 'none';
  const isFiltered = magFilter === 'linear' || minFilter === 'linear' || (hasLevels && mipFilter === 'linear');
  if (isFiltered && (hasLevels || magFilter !== minFilter || image.dim === 'cube')) {
    throw new UnsupportedByDevice(
      'the vc4 device filters depths only in one level of a 1D or 2D texture, with one filter',
    );
  }
  return { magFilter: 'nearest', minFilter: 'nearest', mipFilter: hasLevels ? 'nearest' : 'none' } as const;
}

export class Textures {
  /** By base address. How texels lie in memory is private to a texture unit, and each is read as four bytes. */
  private readonly views: StoredView[] = [];
  private readonly addresses = new Map<Descriptor, number>();
  private readonly unit = new TextureUnit();

  /** @param format What the shader takes the texture for, unless it wants plain colours. */
  configOf(descriptor: Descriptor, format: TextureFormat | undefined, explicitLod: boolean): Uint32Array {
    const { view, sampler } = descriptor;
    if (!view || !sampler) throw new TypeError('a texture is bound with no view or no sampler');
    const [width, height] = [view.image.width, view.image.height].map((extent) => levelExtent(extent, view.baseLevel));
    const [wrapS, wrapT] = sampler.wrap.map((wrap) => wraps.findIndex((known) => known === wrap));
    const clampsLevel = sampler.lodBias !== 0 || sampler.minLod > 0 || sampler.maxLod < view.levelCount - 1;
    if (Math.max(width, height) > maxExtent) throw new UnsupportedByDevice(`a texture is over ${maxExtent} texels`);
    if (wrapS < 0 || wrapT < 0 || clampsLevel) {
      throw new UnsupportedByDevice('the vc4 device has no mirror-clamp mode, and no bias or clamp in a sampler');
    }
    const page = this.addresses.get(descriptor) ?? this.views.push(storedView(view, format)) - 1;
    this.addresses.set(descriptor, page);
    const { magFilter, minFilter, mipFilter } = format === 'depth24unorm' ? unfiltered(view, sampler) : sampler;
    return buildTextureConfig({
      address: page << pageBits,
      type: format && textureFormats[format].type,
      width,
      height,
      levels: view.levelCount,
      cubeStride: view.image.dim === 'cube' ? 1 << pageBits : undefined,
      magFilter,
      minFilter,
      mipFilter,
      wrap: [wraps[wrapS], wraps[wrapT]],
      explicitLod,
    });
  }

  sample({ config: [first, second, third = 0], s, t, r, b }: Lookup, texels: Row): void {
    const { unit } = this;
    const view = this.views.at(first >>> pageBits);
    if (!view) throw new EmulationError(`there is no texture at 0x${(first >>> 0).toString(16)}`);
    unit.bind(view);
    const [minFilter, mipFilter] = minFilters[(second >> 4) & 7];
    const wrap = [wraps[second & 3], wraps[(second >> 2) & 3], 'repeat'] as const;
    if (!r && wrap.includes('clamp-to-border')) throw new EmulationError('a lookup has no border colour');
    const border = (byte: number) => (((r?.ints[0] ?? 0) >> (8 * byte)) & 255) / 255;
    // The border stands for what the TMU would give, so it is taken back through the swizzle of the texture's type.
    const stored = (channel: 'r' | 'g' | 'b' | 'a', byte: number) =>
      border(view.isRaw ? Math.max(view.swizzle.indexOf(channel), 0) : byte);
    const borderColor = [stored('r', 0), stored('g', 1), stored('b', 2), stored('a', 3)] as const;
    const magFilter = magFilters[(second >> 7) & 1];
    const sampler = { ...defaultSampler, magFilter, minFilter, mipFilter, wrap, borderColor };
    const axes = first & cubeMode && r ? [s, t, r] : [s, t];
    for (let lane = 0; lane < laneCount; lane++) {
      const corner = lane & ~3;
      unit.coordinate.fill(0);
      for (let axis = 0; axis < axes.length; axis++) {
        const { floats } = axes[axis];
        unit.coordinate[axis] = floats[lane];
        unit.ddx[axis] = floats[corner + 1] - floats[corner];
        unit.ddy[axis] = floats[corner + 2] - floats[corner];
      }
      if (axes.length === 3) unit.projectCube();
      unit.sample(sampler, (third & 1 ? 0 : unit.levelOfDetail()) + (b ? b.floats[lane] : 0));
      texels.ints[lane] = packColor(unit.texel.floats);
    }
  }
}
