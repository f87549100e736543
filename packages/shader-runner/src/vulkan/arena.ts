import type { Context } from './context.js';
import type { Argument, Command, Handle } from './ffi.js';

/** Vulkan objects that are destroyed together. */
export class Arena {
  private readonly owned: [destroy: Command, handle: Handle][] = [];

  constructor(readonly context: Context) {}

  create(command: Command, destroy: Command, ...values: Argument[]): Handle {
    const handle = this.context.vk.produce(command, this.context.device, ...values, undefined);
    this.owned.push([destroy, handle]);
    return handle;
  }

  /** Memory for a buffer or an image, with the properties `flags`. */
  allocate(requirements: Command, object: Handle, flags: number): Handle {
    const { context } = this;
    const { size, memoryTypeBits } = context.query(requirements, 'VkMemoryRequirements', context.device, object);
    const memoryTypeIndex = context.memoryType(Number(memoryTypeBits), flags);
    return this.create('vkAllocateMemory', 'vkFreeMemory', { allocationSize: size, memoryTypeIndex });
  }

  dispose(): void {
    const { vk, device } = this.context;
    for (const [destroy, handle] of this.owned.splice(0).reverse()) vk.call(destroy, device, handle, undefined);
  }
}
