/** One command buffer, with the device's copies of the memory that it uses. */
import { Arena } from './arena.js';
import { VK } from './bindings.generated.js';
import type { Context } from './context.js';
import type { Argument, Command, Handle, Struct } from './ffi.js';
import { Images } from './images.js';
import type { KeptImages } from './kept-images.js';

const bufferUsage =
  VK.BUFFER_USAGE_TRANSFER_SRC_BIT |
  VK.BUFFER_USAGE_TRANSFER_DST_BIT |
  VK.BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
  VK.BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
  VK.BUFFER_USAGE_UNIFORM_BUFFER_BIT |
  VK.BUFFER_USAGE_STORAGE_BUFFER_BIT |
  VK.BUFFER_USAGE_INDEX_BUFFER_BIT |
  VK.BUFFER_USAGE_VERTEX_BUFFER_BIT;

const hostMemory = VK.MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK.MEMORY_PROPERTY_HOST_COHERENT_BIT;
const everyAccess = VK.ACCESS_MEMORY_READ_BIT | VK.ACCESS_MEMORY_WRITE_BIT | VK.ACCESS_HOST_READ_BIT;
const everyStage = VK.PIPELINE_STAGE_ALL_COMMANDS_BIT | VK.PIPELINE_STAGE_HOST_BIT;

/** Drivers refuse empty buffers, and some read whole vectors past the end of a block. */
const bufferPadding = 16;

export class Submission extends Arena {
  private readonly commands = this.begin();
  private readonly buffers = new Map<Uint8Array, { handle: Handle; mapped: Uint8Array }>();
  readonly images: Images;

  constructor(context: Context, kept: KeptImages) {
    super(context);
    this.images = new Images(this, kept);
  }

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

  /** Makes all that was recorded finish, and be seen by what follows. */
  barrier(images: Struct[] = []): void {
    const memory = [{ srcAccessMask: everyAccess, dstAccessMask: everyAccess }];
    this.record('vkCmdPipelineBarrier', everyStage, everyStage, 0, 1, memory, 0, [], images.length, images);
  }

  /** Runs the commands, and returns the new contents of the arrays `wanted`. */
  finish(wanted: readonly Uint8Array[]): Uint8Array[] {
    const { vk, queue } = this.context;
    this.barrier();
    const tickets = this.images.download(wanted);
    this.barrier();
    vk.check('vkEndCommandBuffer', this.commands);
    vk.check('vkQueueSubmit', queue, 1, { pCommandBuffers: [this.commands] }, 0);
    vk.check('vkQueueWaitIdle', queue);
    return wanted.map((bytes) => tickets.get(bytes) ?? this.buffers.get(bytes)?.mapped.slice(0, bytes.length) ?? bytes);
  }

  private begin(): Handle {
    const { vk, device, queueFamily } = this.context;
    const commandPool = this.create('vkCreateCommandPool', 'vkDestroyCommandPool', { queueFamilyIndex: queueFamily });
    const commands = vk.produce('vkAllocateCommandBuffers', device, { commandPool, commandBufferCount: 1 });
    vk.check('vkBeginCommandBuffer', commands, {});
    return commands;
  }
}
