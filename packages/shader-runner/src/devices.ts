import type { Plugin } from '@tepui/compiler';
import { createNirDevice, createRdna3Device, createVc4Device, type Device } from '@tepui/simulator';
import { createVulkanDevice } from './vulkan/device.js';

/** A plug-in that also brings devices, for `--device` to name. */
export interface DevicePlugin extends Plugin {
  readonly devices?: Readonly<Record<string, () => Device>>;
}

/** A run of tests has a time limit of its own, so its devices are more patient than they are by default. */
const maxSteps = 100_000_000;
const stepLimit = 50_000_000;

/** What makes each device, by name: ours, and those of the plug-ins. */
export function availableDevices(plugins: readonly DevicePlugin[] = []): ReadonlyMap<string, () => Device> {
  return new Map<string, () => Device>([
    ['nir', () => createNirDevice({ maxSteps })],
    ['nir-vec4', () => createNirDevice({ registerHardware: true, maxSteps })],
    ['rdna3', () => createRdna3Device({}, { stepLimit })],
    ['vc4', createVc4Device],
    ['vulkan', createVulkanDevice],
    ...plugins.flatMap(({ devices = {} }) => Object.entries(devices)),
  ]);
}
