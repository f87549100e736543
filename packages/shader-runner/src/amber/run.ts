/** Runs a file in either of the formats of Amber, which Vulkan's conformance tests are written in. */
import type { Device } from '@tepui/simulator';
import { TestFailure, TestSkip } from '../outcome.js';
import type { Toolchain } from '../toolchain.js';
import { parseAmberScript } from './amberscript/parse.js';
import type { Excerpt } from './reader.js';
import type { Script } from './script.js';
import { Session } from './session.js';
import { parseVkScript } from './vkscript/parse.js';

/** Scripts list it among those of the device, but it is only about asking for features. */
const instanceExtension = 'VK_KHR_get_physical_device_properties2';

export const isAmberFile = (name: string): boolean => /\.(amber|vkscript)$/i.test(name);

/** Returns the session, so that its picture can be had even if the test then fails. */
export function openAmberTest(file: string, given: string, toolchain: Toolchain): { session: Session; run(): void } {
  const source: Excerpt = { file, firstLine: 1, text: given.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n') };
  const script = /^\s*#!amber/.test(source.text) ? parseAmberScript(source) : parseVkScript(source);
  const device = deviceFor(script, toolchain.device);
  const session = new Session(
    { ...toolchain, device },
    script.requirements.includes('VK_EXT_depth_range_unrestricted'),
  );
  const run = (): void => {
    if (script.pipelines.length + script.steps.length === 0) throw new TestFailure(`${file}: there is nothing to run`);
    session.run(script.steps);
    for (const pipeline of script.pipelines) session.compileIfUnused(pipeline);
  };
  return { session, run };
}

/** `Float16Int8Features.shaderFloat16` is the feature `shaderFloat16`. */
const featureName = (requirement: string): string => requirement.replace(/^\w+\./, '');

/** The device, with what the script requires turned on. */
function deviceFor({ requirements }: Script, given: Device): Device {
  const device = given.withFeatures?.(requirements.map(featureName)) ?? given;
  const has = (requirement: string): boolean => {
    // Whether a device has one subgroup operation in one stage shows when it is given the shader.
    if (requirement.startsWith('SubgroupSupported')) return device.subgroupSizes !== undefined;
    return requirement === instanceExtension || device.features?.includes(featureName(requirement)) === true;
  };
  const missing = requirements.filter((requirement) => !has(requirement));
  if (missing.length > 0) throw new TestSkip(`needs ${missing.join(', ')}`);
  return device;
}
