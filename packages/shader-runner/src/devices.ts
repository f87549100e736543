import type { Plugin } from '@tepui/compiler';
import { createI965Device, createNirDevice, createRdna3Device, createVc4Device, type Device } from '@tepui/simulator';
import { createVulkanDevice } from './vulkan/device.js';

/** Makes a device. It is told of any options that its programs will be compiled with, as a driver would know them. */
export type DeviceFactory = (settings: { readonly targetOptions?: object }) => Device;

/** A plug-in that also brings devices, for `--device` to name. */
export interface DevicePlugin extends Plugin {
  readonly devices?: Readonly<Record<string, DeviceFactory>>;
}

/** A run of tests has a time limit of its own, so its devices are more patient than they are by default. */
const maxSteps = 100_000_000;
const stepLimit = 50_000_000;

/** What makes each device, by name: ours, and those of the plug-ins. */
export function availableDevices(plugins: readonly DevicePlugin[] = []): ReadonlyMap<string, DeviceFactory> {
  return new Map<string, DeviceFactory>([
    ['nir', () => createNirDevice({ maxSteps })],
    ['nir-vec4', () => createNirDevice({ registerHardware: true, maxSteps })],
    ['rdna3', ({ targetOptions }) => createRdna3Device(targetOptions, { stepLimit })],
    ['vc4', createVc4Device],
    ['i965', () => createI965Device({ stepLimit })],
    ['vulkan', createVulkanDevice],
    ...plugins.flatMap(({ devices = {} }) => Object.entries(devices)),
  ]);
}
