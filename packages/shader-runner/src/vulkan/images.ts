/** The device's copies of the images that one submission uses. All are in the general layout. */
import { formatInfo, UnsupportedByDevice, type Image, type ImageView, type Swizzle } from '@tepui/simulator';
import { levelExtent, Texel } from '@tepui/simulator/unstable';
import type { Arena } from './arena.js';
import { VK } from './bindings.generated.js';
import { formatNumber, imageTypes, swizzles } from './enums.js';
import type { Handle, Struct } from './ffi.js';
import { ticketFor, type KeptImage, type KeptImages } from './kept-images.js';
import type { Submission } from './submission.js';

/** An image has every usage that its format allows. */
const imageUses = {
  sampled: [VK.FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK.IMAGE_USAGE_SAMPLED_BIT],
  storage: [VK.FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK.IMAGE_USAGE_STORAGE_BIT],
  color: [VK.FORMAT_FEATURE_COLOR_ATTACHMENT_BIT, VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT],
  depth: [VK.FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT, VK.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT],
} as const;

const general = VK.IMAGE_LAYOUT_GENERAL;

const absentFromDepth: Partial<Record<Swizzle, Swizzle>> = { g: 'zero', b: 'zero', a: 'one' };

/**
 * Vulkan reads a depth as (D, 0, 0, 1), and then swizzles that. Lavapipe puts the 1 in the last place wherever alpha is
 * sent, so a channel that moves is named by its value.
 */
function depthSwizzle(swizzle: readonly Swizzle[]): Swizzle[] {
  return swizzle.map((source, place) => (source === 'rgba'[place] ? source : (absentFromDepth[source] ?? source)));
}

/** One of Vulkan's images. It holds one of ours, or a depth image and a stencil image. */
interface Copy {
  readonly handle: Handle;
  readonly planes: readonly Image[];
  readonly kept?: KeptImage;
}

export class Images {
  private readonly copies: Copy[] = [];

  constructor(
    private readonly submission: Submission,
    private readonly kept: KeptImages,
  ) {}

  /** A view of a copy of the image. Given `stencil`, the image is of depth, and the copy holds both. */
  view(
    { image, arrayed, baseLevel, levelCount, swizzle }: ImageView,
    use: keyof typeof imageUses,
    stencil?: Image,
  ): Handle {
    const planes = stencil ? [image, stencil] : [image];
    const format = formatNumber(image.format, stencil !== undefined);
    const features = Number(this.submission.context.formatProperties(format).optimalTilingFeatures);
    if (!(features & imageUses[use][0])) {
      const name = planes.map((plane) => plane.format).join(' with ');
      throw new UnsupportedByDevice(`the Vulkan driver has no ${use} images of format ${name}`);
    }
    const [r, g, b, a] = (image.format.startsWith('depth') ? depthSwizzle(swizzle) : swizzle).map(
      (one) => swizzles[one],
    );
    const layerCount = arrayed ? image.layers : image.dim === 'cube' ? 6 : 1;
    return this.submission.create('vkCreateImageView', 'vkDestroyImageView', {
      image: (this.copyOf(image) ?? this.upload(planes, format, features)).handle,
      viewType: imageTypes[image.dim][arrayed ? 'arrayView' : 'view'],
      format,
      components: { r, g, b, a },
      subresourceRange: { ...rangeOf(planes), baseMipLevel: baseLevel, levelCount, layerCount },
    });
  }

  /** Records the copying of the images whose arrays are `wanted` to those arrays' buffers. Returns tickets for the rest. */
  download(wanted: readonly Uint8Array[]): Map<Uint8Array, Uint8Array> {
    const { submission } = this;
    const tickets = new Map<Uint8Array, Uint8Array>();
    for (const { handle, planes, kept } of this.copies) {
      for (const plane of planes.filter(({ levels }) => wanted.includes(levels[0]))) {
        plane.levels.forEach((bytes, level) => {
          if (kept) tickets.set(bytes, ticketFor(kept, bytes.length));
          else
            submission.record(
              'vkCmdCopyImageToBuffer',
              handle,
              general,
              submission.buffer(bytes),
              1,
              region(plane, level),
            );
        });
      }
    }
    return tickets;
  }

  /** Descriptors may see the same texels in different formats, and must then see each other's writes. */
  private copyOf({ dim, levels }: Image): Copy | undefined {
    const isAlias = (other: Image): boolean =>
      other.levels[0] === levels[0] && other.levels.length === levels.length && other.dim === dim;
    return this.copies.find(({ planes }) => isAlias(planes[0]));
  }

  private upload(planes: readonly Image[], format: number, features: number): Copy {
    const { submission } = this;
    const create = (arena: Arena): Handle => {
      const handle = createImage(arena, planes[0], format, features);
      submission.barrier([{ image: handle, newLayout: general, subresourceRange: rangeOf(planes) }]);
      return handle;
    };
    const found = planes.map(({ samples, levels }) => (samples > 1 ? this.kept.find(levels[0]) : undefined));
    const kept = planes[0].samples > 1 ? (found.find(Boolean) ?? this.kept.add(create)) : undefined;
    const handle = kept?.handle ?? create(submission);
    for (const [index, plane] of planes.entries()) {
      if (kept && found[index] !== kept) this.clear(handle, plane);
      for (const [level, bytes] of kept ? [] : plane.levels.entries())
        submission.record('vkCmdCopyBufferToImage', submission.buffer(bytes), handle, general, 1, region(plane, level));
    }
    const copy = { handle, planes, kept };
    this.copies.push(copy);
    return copy;
  }

  /** The one way to fill a multisample image. */
  private clear(handle: Handle, image: Image): void {
    const [bytes] = image.levels;
    const info = formatInfo(image.format);
    if (bytes.some((byte, at) => byte !== bytes[at % info.bytes]))
      throw new UnsupportedByDevice('Vulkan cannot copy texels into a multisample image');
    const texel = new Texel();
    texel.read(info, bytes, 0);
    const isColor = aspectOf(image) === VK.IMAGE_ASPECT_COLOR_BIT;
    const value = isColor
      ? texel.words
      : image.format === 'stencil8'
        ? { stencil: bytes[0] }
        : { depth: texel.floats[0] };
    const command = isColor ? 'vkCmdClearColorImage' : 'vkCmdClearDepthStencilImage';
    this.submission.record(command, handle, general, value, 1, rangeOf([image]));
  }
}

function createImage(arena: Arena, image: Image, format: number, features: number): Handle {
  const { vk, device, physicalDevice } = arena.context;
  const { dim, width, height, depth, layers, levels, samples } = image;
  const transfers = VK.IMAGE_USAGE_TRANSFER_SRC_BIT | VK.IMAGE_USAGE_TRANSFER_DST_BIT;
  const usage = Object.values(imageUses).reduce((all, [needs, use]) => (features & needs ? all | use : all), transfers);
  const flags = VK.IMAGE_CREATE_MUTABLE_FORMAT_BIT | (dim === 'cube' ? VK.IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0);
  const imageType = imageTypes[dim].image;
  if (samples > 1) {
    const asked = [physicalDevice, format, imageType, VK.IMAGE_TILING_OPTIMAL, usage, flags];
    const limits = arena.context.query('vkGetPhysicalDeviceImageFormatProperties', 'VkImageFormatProperties', ...asked);
    if (!(Number(limits.sampleCounts) & samples))
      throw new UnsupportedByDevice(`the Vulkan driver has no ${image.format} images of ${samples} samples`);
  }
  const shape = { extent: { width, height, depth }, mipLevels: levels.length, arrayLayers: layers, samples };
  const handle = arena.create('vkCreateImage', 'vkDestroyImage', { flags, imageType, format, usage, ...shape });
  vk.check('vkBindImageMemory', device, handle, arena.allocate('vkGetImageMemoryRequirements', handle, 0), 0);
  return handle;
}

function aspectOf({ format }: Image): number {
  if (format === 'stencil8') return VK.IMAGE_ASPECT_STENCIL_BIT;
  return format.startsWith('depth') ? VK.IMAGE_ASPECT_DEPTH_BIT : VK.IMAGE_ASPECT_COLOR_BIT;
}

function rangeOf(planes: readonly Image[]): Struct {
  const aspectMask = planes.reduce((mask, plane) => mask | aspectOf(plane), 0);
  return { aspectMask, levelCount: planes[0].levels.length, layerCount: planes[0].layers };
}

function region(image: Image, level: number): Struct {
  const [width, height, depth] = [image.width, image.height, image.depth].map((extent) => levelExtent(extent, level));
  return {
    imageSubresource: { aspectMask: aspectOf(image), mipLevel: level, layerCount: image.layers },
    imageExtent: { width, height, depth },
  };
}
