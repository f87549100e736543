import type { Plugin } from '@tepui/compiler';
import { createNirDevice, createRdna3Device, createVc4Device, type Device } from '@tepui/simulator';
import { createVulkanDevice } from './vulkan/device.js';

/** A plug-in that also brings devices, for `--device` to name. */
export interface DevicePlugin extends Plugin {
  readonly devices?: Readonly<Record<string, () => Device>>;
}

/** What makes each device, by name: ours, and those of the plug-ins. */
export function availableDevices(plugins: readonly DevicePlugin[] = []): ReadonlyMap<string, () => Device> {
  return new Map<string, () => Device>([
    ['nir', createNirDevice],
    ['nir-vec4', () => createNirDevice({ registerHardware: true })],
    ['rdna3', createRdna3Device],
    ['vc4', createVc4Device],
    ['vulkan', createVulkanDevice],
    ...plugins.flatMap(({ devices = {} }) => Object.entries(devices)),
  ]);
}
