/** One command buffer, with the device's copies of the memory that it uses. */
import { UnsupportedByDevice, type Image, type ImageView } from '@tepui/simulator';
import { levelExtent } from '@tepui/simulator/unstable';
import { Arena } from './arena.js';
import { VK } from './bindings.generated.js';
import { formats, imageTypes, swizzles } from './enums.js';
import type { Argument, Command, Handle, Struct } from './ffi.js';

const bufferUsage =
  VK.BUFFER_USAGE_TRANSFER_SRC_BIT |
  VK.BUFFER_USAGE_TRANSFER_DST_BIT |
  VK.BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
  VK.BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
  VK.BUFFER_USAGE_UNIFORM_BUFFER_BIT |
  VK.BUFFER_USAGE_STORAGE_BUFFER_BIT |
  VK.BUFFER_USAGE_INDEX_BUFFER_BIT |
  VK.BUFFER_USAGE_VERTEX_BUFFER_BIT;

/** An image has every usage that its format allows. */
const imageUses = {
  sampled: [VK.FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK.IMAGE_USAGE_SAMPLED_BIT],
  storage: [VK.FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK.IMAGE_USAGE_STORAGE_BIT],
  color: [VK.FORMAT_FEATURE_COLOR_ATTACHMENT_BIT, VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT],
  depth: [VK.FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT, VK.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT],
} as const;

const hostMemory = VK.MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK.MEMORY_PROPERTY_HOST_COHERENT_BIT;
const everyAccess = VK.ACCESS_MEMORY_READ_BIT | VK.ACCESS_MEMORY_WRITE_BIT | VK.ACCESS_HOST_READ_BIT;
const everyStage = VK.PIPELINE_STAGE_ALL_COMMANDS_BIT | VK.PIPELINE_STAGE_HOST_BIT;

/** Drivers refuse empty buffers, and some read whole vectors past the end of a block. */
const bufferPadding = 16;

export class Submission extends Arena {
  private readonly commands = this.begin();
  private readonly buffers = new Map<Uint8Array, { handle: Handle; mapped: Uint8Array }>();
  private readonly images = new Map<Image, Handle>();

  record(command: Command, ...values: Argument[]): void {
    this.context.vk.call(command, this.commands, ...values);
  }

  /** The buffer that holds a copy of `bytes`. */
  buffer(bytes: Uint8Array): Handle {
    const known = this.buffers.get(bytes);
    if (known) return known.handle;
    const { vk, device } = this.context;
    const size = bytes.length + bufferPadding;
    const handle = this.create('vkCreateBuffer', 'vkDestroyBuffer', { size, usage: bufferUsage });
    const memory = this.allocate('vkGetBufferMemoryRequirements', handle, hostMemory);
    vk.check('vkBindBufferMemory', device, handle, memory, 0);
    const mapped = vk.view(vk.produce('vkMapMemory', device, memory, 0, size, 0), size);
    mapped.fill(0, bytes.length).set(bytes);
    this.buffers.set(bytes, { handle, mapped });
    return handle;
  }

  /** A view of the image that holds a copy of `image`, which is in the general layout. */
  view({ image, arrayed, baseLevel, levelCount, swizzle }: ImageView, use: keyof typeof imageUses): Handle {
    const format = formats[image.format];
    const { physicalDevice } = this.context;
    const properties = this.context.query(
      'vkGetPhysicalDeviceFormatProperties',
      'VkFormatProperties',
      physicalDevice,
      format,
    );
    const features = Number(properties.optimalTilingFeatures);
    if (!(features & imageUses[use][0])) {
      throw new UnsupportedByDevice(`the Vulkan driver has no ${use} images of format ${image.format}`);
    }
    const [r, g, b, a] = swizzle.map((component) => swizzles[component]);
    const layerCount = arrayed ? image.layers : image.dim === 'cube' ? 6 : 1;
    return this.create('vkCreateImageView', 'vkDestroyImageView', {
      image: this.copyOf(image) ?? this.upload(image, features),
      viewType: imageTypes[image.dim][arrayed ? 'arrayView' : 'view'],
      format,
      components: { r, g, b, a },
      subresourceRange: { aspectMask: aspectOf(image), baseMipLevel: baseLevel, levelCount, layerCount },
    });
  }

  /** Makes all that was recorded finish, and be seen by what follows. */
  barrier(images: Struct[] = []): void {
    const memory = [{ srcAccessMask: everyAccess, dstAccessMask: everyAccess }];
    this.record('vkCmdPipelineBarrier', everyStage, everyStage, 0, 1, memory, 0, [], images.length, images);
  }

  /** Runs the commands, and returns the new contents of the arrays `wanted`. */
  finish(wanted: readonly Uint8Array[]): Uint8Array[] {
    const { vk, queue } = this.context;
    this.barrier();
    for (const [image, handle] of this.images) {
      if (!wanted.includes(image.levels[0])) continue;
      if (image.samples > 1) throw new UnsupportedByDevice('Vulkan cannot copy a multisample image back');
      image.levels.forEach((bytes, level) => {
        this.record(
          'vkCmdCopyImageToBuffer',
          handle,
          VK.IMAGE_LAYOUT_GENERAL,
          this.buffer(bytes),
          1,
          region(image, level),
        );
      });
    }
    this.barrier();
    vk.check('vkEndCommandBuffer', this.commands);
    vk.check('vkQueueSubmit', queue, 1, { pCommandBuffers: [this.commands] }, 0);
    vk.check('vkQueueWaitIdle', queue);
    return wanted.map((bytes) => this.buffers.get(bytes)?.mapped.slice(0, bytes.length) ?? bytes);
  }

  /** Descriptors may see the same texels in different formats, and must then see each other's writes. */
  private copyOf({ dim, levels }: Image): Handle | undefined {
    const isAlias = (other: Image): boolean =>
      other.levels[0] === levels[0] && other.levels.length === levels.length && other.dim === dim;
    return [...this.images].find(([other]) => isAlias(other))?.[1];
  }

  private begin(): Handle {
    const { vk, device, queueFamily } = this.context;
    const commandPool = this.create('vkCreateCommandPool', 'vkDestroyCommandPool', { queueFamilyIndex: queueFamily });
    const commands = vk.produce('vkAllocateCommandBuffers', device, { commandPool, commandBufferCount: 1 });
    vk.check('vkBeginCommandBuffer', commands, {});
    return commands;
  }

  private allocate(requirements: Command, object: Handle, flags: number): Handle {
    const { size, memoryTypeBits } = this.context.query(
      requirements,
      'VkMemoryRequirements',
      this.context.device,
      object,
    );
    const memoryTypeIndex = this.context.memoryType(Number(memoryTypeBits), flags);
    return this.create('vkAllocateMemory', 'vkFreeMemory', { allocationSize: size, memoryTypeIndex });
  }

  private upload(image: Image, features: number): Handle {
    const { dim, width, height, depth, layers, levels, samples } = image;
    const transfers = VK.IMAGE_USAGE_TRANSFER_SRC_BIT | VK.IMAGE_USAGE_TRANSFER_DST_BIT;
    const handle = this.create('vkCreateImage', 'vkDestroyImage', {
      flags: VK.IMAGE_CREATE_MUTABLE_FORMAT_BIT | (dim === 'cube' ? VK.IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0),
      imageType: imageTypes[dim].image,
      format: formats[image.format],
      extent: { width, height, depth },
      mipLevels: levels.length,
      arrayLayers: layers,
      samples,
      usage: Object.values(imageUses).reduce(
        (all, [needs, usage]) => (features & needs ? all | usage : all),
        transfers,
      ),
    });
    const memory = this.allocate('vkGetImageMemoryRequirements', handle, 0);
    this.context.vk.check('vkBindImageMemory', this.context.device, handle, memory, 0);
    const subresourceRange = { aspectMask: aspectOf(image), levelCount: levels.length, layerCount: layers };
    this.barrier([{ image: handle, newLayout: VK.IMAGE_LAYOUT_GENERAL, dstAccessMask: everyAccess, subresourceRange }]);
    if (samples === 1) {
      levels.forEach((bytes, level) => {
        this.record(
          'vkCmdCopyBufferToImage',
          this.buffer(bytes),
          handle,
          VK.IMAGE_LAYOUT_GENERAL,
          1,
          region(image, level),
        );
      });
    } else if (!image.format.startsWith('depth') && levels[0].every((byte) => byte === 0)) {
      this.record('vkCmdClearColorImage', handle, VK.IMAGE_LAYOUT_GENERAL, new Uint32Array(4), 1, subresourceRange);
    } else {
      throw new UnsupportedByDevice('Vulkan cannot copy texels into a multisample image');
    }
    this.images.set(image, handle);
    return handle;
  }
}

function aspectOf({ format }: Image): number {
  return format.startsWith('depth') ? VK.IMAGE_ASPECT_DEPTH_BIT : VK.IMAGE_ASPECT_COLOR_BIT;
}

function region(image: Image, level: number): Struct {
  const [width, height, depth] = [image.width, image.height, image.depth].map((extent) => levelExtent(extent, level));
  return {
    imageSubresource: { aspectMask: aspectOf(image), mipLevel: level, layerCount: image.layers },
    imageExtent: { width, height, depth },
  };
}
