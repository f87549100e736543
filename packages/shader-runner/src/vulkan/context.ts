/** The Vulkan instance and device, with every feature that the driver has turned on. */
import { UnsupportedByDevice } from '@tepui/simulator';
import { VK } from './bindings.generated.js';
import { coreFeatures, extensionFeatures, plainExtensions, unrestrictedDepth, type Abilities } from './features.js';
import { Ffi, type Argument, type Command, type Handle, type Struct, type StructName } from './ffi.js';

const vulkan13 = (1 << 22) | (3 << 12);
const loaderNames: Readonly<Partial<Record<string, string>>> = { win32: 'vulkan-1.dll', darwin: 'libvulkan.1.dylib' };
const installHint = 'On Debian or Ubuntu: apt-get install libvulkan1 mesa-vulkan-drivers';

export async function openLoader(): Promise<Ffi> {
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
  return new Ffi(koffi, library);
}

/** The names of the booleans that are true, in a structure or in one within it. */
function flagsOf(struct: Struct): string[] {
  return Object.entries(struct).flatMap(([name, value]) =>
    name === 'features' ? flagsOf(value as Struct) : value === 1 ? [name] : [],
  );
}

export class Context {
  readonly physicalDevice: Handle;
  readonly device: Handle;
  readonly queue: Handle;
  readonly queueFamily: number;
  readonly abilities: Abilities;
  /** The chain of feature structures. Only native pointers link them, so this keeps them from being collected. */
  private readonly features: Uint8Array[] = [];
  private readonly memoryFlags: readonly number[];

  constructor(
    readonly vk: Ffi,
    hasUnrestrictedDepth: boolean,
  ) {
    this.physicalDevice = this.choosePhysicalDevice();
    const offered = this.list('vkEnumerateDeviceExtensionProperties', 'VkExtensionProperties', undefined);
    const names = offered.map(({ extensionName }) => extensionName);
    const known = [...Object.keys(extensionFeatures), ...plainExtensions, unrestrictedDepth];
    const extensions = known.filter((name) => names.includes(name));
    const general = VK.QUEUE_GRAPHICS_BIT | VK.QUEUE_COMPUTE_BIT;
    this.queueFamily = this.list('vkGetPhysicalDeviceQueueFamilyProperties', 'VkQueueFamilyProperties').findIndex(
      ({ queueFlags }) => (Number(queueFlags) & general) === general,
    );

    // The driver fills the chain in with the features that it has. Passing it on to `vkCreateDevice` enables them all.
    const chain = this.features;
    const ofExtensions = Object.entries(extensionFeatures).filter(([name]) => extensions.includes(name));
    const structs = [
      'VkPhysicalDeviceFeatures2' as const,
      ...coreFeatures,
      ...new Set(ofExtensions.map(([, name]) => name)),
    ];
    for (const name of structs.toReversed()) chain.unshift(vk.allocate(name, { pNext: chain.at(0) }));
    vk.call('vkGetPhysicalDeviceFeatures2', this.physicalDevice, chain[0]);
    const features = structs.flatMap((name, i) => flagsOf(vk.read(name, chain[i]) as Struct));
    this.abilities = this.withProperties([...extensions, ...features]);
    const ppEnabledExtensionNames = extensions.filter((name) => hasUnrestrictedDepth || name !== unrestrictedDepth);
    const pQueueCreateInfos = [{ queueFamilyIndex: this.queueFamily, pQueuePriorities: [1] }];
    const info = { pNext: chain[0], pQueueCreateInfos, ppEnabledExtensionNames };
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

  require(feature: string): void {
    if (!this.abilities.features.includes(feature)) throw new UnsupportedByDevice(`the Vulkan driver lacks ${feature}`);
  }

  formatProperties(format: number): Struct {
    return this.query('vkGetPhysicalDeviceFormatProperties', 'VkFormatProperties', this.physicalDevice, format);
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

  private withProperties(features: readonly string[]): Abilities {
    const { vk } = this;
    const sizes = vk.allocate('VkPhysicalDeviceSubgroupSizeControlProperties');
    const subgroups = vk.allocate('VkPhysicalDeviceSubgroupProperties', { pNext: sizes });
    const floats = vk.allocate('VkPhysicalDeviceFloatControlsProperties', { pNext: subgroups });
    const all = vk.allocate('VkPhysicalDeviceProperties2', { pNext: floats });
    vk.call('vkGetPhysicalDeviceProperties2', this.physicalDevice, all);
    const range = vk.read('VkPhysicalDeviceSubgroupSizeControlProperties', sizes) as Record<string, number>;
    const supported = vk.read('VkPhysicalDeviceSubgroupProperties', subgroups) as Record<string, number>;
    const powers = Array.from({ length: 8 }, (_, exponent) => 1 << exponent);
    return {
      features: [...features, ...flagsOf(vk.read('VkPhysicalDeviceFloatControlsProperties', floats) as Struct)],
      subgroupSizes: powers.filter((size) => size >= range.minSubgroupSize && size <= range.maxSubgroupSize),
      subgroupOperations: supported.supportedOperations,
      subgroupStages: supported.supportedStages,
    };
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
