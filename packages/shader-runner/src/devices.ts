import { createNirDevice, createRdna3Device, type Device } from '@tepui/simulator';
import { createVulkanDevice } from './vulkan/device.js';

const builtinDevices: ReadonlyMap<string, () => Device> = new Map([
  ['nir', createNirDevice],
  ['rdna3', createRdna3Device],
  ['vulkan', createVulkanDevice],
]);

export const deviceNames: readonly string[] = [...builtinDevices.keys()];

/** `device` is one of `deviceNames`, or the URL of a module whose default export makes a device. */
export async function openDevice(device: string): Promise<Device> {
  const create = builtinDevices.get(device) ?? ((await import(device)) as { default: () => Device }).default;
  return create();
}
