import { CompileError } from '@tepui/core';
import { availableDevices, type DevicePlugin } from '../devices.js';
import type { Toolchain } from '../toolchain.js';

/** A toolchain as plain data, which can be sent to a worker. */
export interface ToolchainOptions {
  /** `nir`, `rdna3`, `vc4`, `vulkan`, or a plug-in's. */
  readonly device: string;
  /** Options for the device's target, as plain data. */
  readonly targetOptions?: object;
  /** The URLs of modules whose default exports are plug-ins. */
  readonly plugins?: readonly string[];
  /** Pipeline text, in place of the target's own pipeline. */
  readonly passes?: string;
  readonly fastMath?: boolean;
  readonly validate?: boolean;
}

export async function openToolchain({
  device,
  targetOptions,
  plugins: urls = [],
  passes,
  fastMath,
  validate,
}: ToolchainOptions): Promise<Toolchain> {
  const modules = await Promise.all(urls.map((url) => import(url) as Promise<{ default: DevicePlugin }>));
  const plugins = modules.map((module) => module.default);
  const create = availableDevices(plugins).get(device);
  if (!create) throw CompileError.of('invalid', `unknown device '${device}'`);
  return { device: create({ targetOptions }), targetOptions, plugins, passes, fastMath, validate };
}
