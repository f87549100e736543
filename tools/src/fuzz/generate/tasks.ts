/** What the sandbox does for generated programs: all that runs our own code. */
import { compile, type CompileOptions } from '@tepui/compiler';
import type { Reflection } from '@tepui/core';
import { createI965Device, createNirDevice, createRdna3Device, createVc4Device } from '@tepui/simulator';
import { guarded } from '../outcome.js';
import { execute } from './execute.js';

const devices = {
  nir: createNirDevice(),
  rdna3: createRdna3Device(),
  'rdna3-wave64': createRdna3Device({ waveSize: 64 }),
  vc4: createVc4Device(),
  i965: createI965Device(),
};
export type DeviceName = keyof typeof devices;

interface Simulation {
  readonly device: DeviceName;
  readonly options: CompileOptions;
  readonly seed: number;
  readonly layout?: Reflection;
  /** Where the resources are, if the sources are modules that no longer have the GLSL's bindings. */
  readonly bindings?: Reflection;
}

export const simulate = guarded(({ device, options, seed, layout, bindings }: Simulation) => {
  const { shaders, reflection } = compile({ ...devices[device].compileOptions(), ...options });
  const program = { shaders, reflection: bindings ?? reflection };
  return { reflection, results: execute(devices[device], program, seed, layout ?? reflection) };
});

export const toSpirv = guarded((options: CompileOptions) => {
  const { shaders, reflection } = compile({ target: 'spirv', ...options });
  return { modules: shaders.map(({ code }) => code), reflection };
});
