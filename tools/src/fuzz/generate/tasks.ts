/** What the sandbox does for generated programs: all that runs our own code. */
import { compile, type CompileOptions } from '@tepui/compiler';
import type { Reflection } from '@tepui/core';
import { createNirDevice, createRdna3Device, createVc4Device } from '@tepui/simulator';
import { guarded } from '../outcome.js';
import { execute } from './execute.js';

const devices = { nir: createNirDevice(), rdna3: createRdna3Device(), vc4: createVc4Device() };
export type DeviceName = keyof typeof devices;

interface Simulation {
  readonly device: DeviceName;
  readonly options: CompileOptions;
  readonly seed: number;
  readonly layout?: Reflection;
}

export const simulate = guarded(({ device, options, seed, layout }: Simulation) => {
  const program = compile({ api: 'vulkan', ...devices[device].compileOptions(), ...options });
  const { reflection } = program;
  return { reflection, results: execute(devices[device], program, seed, layout ?? reflection) };
});

export const toSpirv = guarded((options: CompileOptions) =>
  compile({ api: 'vulkan', target: 'spirv', ...options }).shaders.map(({ code }) => code),
);
