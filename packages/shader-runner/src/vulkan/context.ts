/** The Vulkan instance and device, with every feature that the driver has turned on. */
import { UnsupportedByDevice } from '@tepui/simulator';
import { VK } from './bindings.generated.js';
import { Ffi, type Argument, type Command, type Handle, type Struct, type StructName } from './ffi.js';

const vulkan13 = (1 << 22) | (3 << 12);
const loaderNames: Readonly<Partial<Record<string, string>>> = { win32: 'vulkan-1.dll', darwin: 'libvulkan.1.dylib' };
const installHint = 'On Debian or Ubuntu: apt-get install libvulkan1 mesa-vulkan-drivers';

const coreFeatures: readonly StructName[] = [
  'VkPhysicalDeviceVulkan11Features',
  'VkPhysicalDeviceVulkan12Features',
  'VkPhysicalDeviceVulkan13Features',
];

const extensionFeatures = {
  VK_EXT_custom_border_color: 'VkPhysicalDeviceCustomBorderColorFeaturesEXT',
  VK_EXT_depth_clip_control: 'VkPhysicalDeviceDepthClipControlFeaturesEXT',
  VK_EXT_provoking_vertex: 'VkPhysicalDeviceProvokingVertexFeaturesEXT',
  VK_EXT_shader_atomic_float: 'VkPhysicalDeviceShaderAtomicFloatFeaturesEXT',
} as const;

export type Extension = keyof typeof extensionFeatures;

export async function openContext(): Promise<Context> {
  const koffi = await import('koffi').catch(() => {
    throw new UnsupportedByDevice('the Vulkan device needs the optional package koffi: npm install koffi');
  });
  const loader = loaderNames[process.platform] ?? 'libvulkan.so.1';
  let library;
  try {
    library = koffi.load(loader);
  } catch {
    throw new UnsupportedByDevice(`the Vulkan loader, ${loader}, is not installed. ${installHint}`);
  }
  return new Context(new Ffi(koffi, library));
}

export class Context {
  readonly physicalDevice: Handle;
  readonly device: Handle;
  readonly queue: Handle;
  readonly queueFamily: number;
  private readonly extensions: readonly Extension[];
  /** The chain of feature structures. Only native pointers link them, so this keeps them from being collected. */
  private readonly features: Uint8Array[] = [];
  private readonly memoryFlags: readonly number[];

  constructor(readonly vk: Ffi) {
    this.physicalDevice = this.choosePhysicalDevice();
    const offered = this.list('vkEnumerateDeviceExtensionProperties', 'VkExtensionProperties', undefined);
    const names = offered.map(({ extensionName }) => extensionName);
    this.extensions = (Object.keys(extensionFeatures) as Extension[]).filter((name) => names.includes(name));
    const general = VK.QUEUE_GRAPHICS_BIT | VK.QUEUE_COMPUTE_BIT;
    this.queueFamily = this.list('vkGetPhysicalDeviceQueueFamilyProperties', 'VkQueueFamilyProperties').findIndex(
      ({ queueFlags }) => (Number(queueFlags) & general) === general,
    );

    // The driver fills the chain in with the features that it has. Passing it on to `vkCreateDevice` enables them all.
    const chain = this.features;
    const structs = [...coreFeatures, ...this.extensions.map((name) => extensionFeatures[name])];
    for (const name of [...structs, 'VkPhysicalDeviceFeatures2' as const]) {
      chain.unshift(vk.allocate(name, { pNext: chain.at(0) }));
    }
    vk.call('vkGetPhysicalDeviceFeatures2', this.physicalDevice, chain[0]);
    const pQueueCreateInfos = [{ queueFamilyIndex: this.queueFamily, pQueuePriorities: [1] }];
    const info = { pNext: chain[0], pQueueCreateInfos, ppEnabledExtensionNames: this.extensions };
    this.device = vk.produce('vkCreateDevice', this.physicalDevice, info, undefined);

    const queue = new BigUint64Array(1);
    vk.call('vkGetDeviceQueue', this.device, this.queueFamily, 0, queue);
    this.queue = queue[0];
    const memory = this.query(
      'vkGetPhysicalDeviceMemoryProperties',
      'VkPhysicalDeviceMemoryProperties',
      this.physicalDevice,
    );
    this.memoryFlags = (memory.memoryTypes as Struct[]).map(({ propertyFlags }) => Number(propertyFlags));
  }

  has(extension: Extension): boolean {
    return this.extensions.includes(extension);
  }

  require(extension: Extension): void {
    if (!this.has(extension)) throw new UnsupportedByDevice(`the Vulkan driver lacks ${extension}`);
  }

  /** Calls a command that fills in a structure through one more argument. */
  query(command: Command, struct: StructName, ...values: Argument[]): Struct {
    const memory = this.vk.allocate(struct);
    this.vk.call(command, ...values, memory);
    return this.vk.read(struct, memory) as Struct;
  }

  /** The first of the memory types in the set `allowed` that has the properties `flags`. */
  memoryType(allowed: number, flags: number): number {
    return this.memoryFlags.findIndex((has, type) => allowed & (1 << type) && (has & flags) === flags);
  }

  private list(command: Command, struct: StructName, ...values: Argument[]): Struct[] {
    const count = new Uint32Array(1);
    this.vk.call(command, this.physicalDevice, ...values, count, undefined);
    const size = this.vk.sizeOf(struct);
    const memory = new Uint8Array(count[0] * size);
    this.vk.call(command, this.physicalDevice, ...values, count, memory);
    return Array.from({ length: count[0] }, (_, i) => this.vk.read(struct, memory.subarray(i * size)) as Struct);
  }

  private choosePhysicalDevice(): Handle {
    const devices = new BigUint64Array(16);
    const count = Uint32Array.of(devices.length);
    try {
      const instance = this.vk.produce('vkCreateInstance', { pApplicationInfo: { apiVersion: vulkan13 } }, undefined);
      this.vk.check('vkEnumeratePhysicalDevices', instance, count, devices);
    } catch (error) {
      throw new UnsupportedByDevice(`there is no Vulkan driver: ${(error as Error).message}. ${installHint}`);
    }
    const chosen = devices.subarray(0, count[0]).find((device) => {
      const { apiVersion } = this.query('vkGetPhysicalDeviceProperties', 'VkPhysicalDeviceProperties', device);
      return Number(apiVersion) >= vulkan13;
    });
    if (chosen === undefined) throw new UnsupportedByDevice(`no driver offers Vulkan 1.3. ${installHint}`);
    return chosen;
  }
}
