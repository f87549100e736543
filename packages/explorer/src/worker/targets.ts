/** All that the explorer knows of each target. */
import { compile, nirTarget } from '@tepui/compiler';
import type { CompiledShader, Target } from '@tepui/core';
import { i965 } from '@tepui/gpu-isa-backend/i965';
import { rdna3 } from '@tepui/gpu-isa-backend/rdna3';
import { vc4, type FragmentLaunch } from '@tepui/gpu-isa-backend/vc4';
import type { Shader } from '@tepui/nir';
import { createI965Device, createNirDevice, createRdna3Device, createVc4Device, type Device } from '@tepui/simulator';
import { spirvTarget } from '@tepui/spirv-backend';
import type { TargetName } from '../state/targets.js';

export interface TargetRow {
  readonly target: Target<Shader>;
  /** What the field of its options shows while it is empty. */
  readonly exampleOptions: string;
  /** Of the files of its assembly and, unless that is all there is, of its code. */
  readonly extensions: { readonly assembly: string; readonly code?: string };
  /** What runs its code, and the words for that. */
  readonly device: (targetOptions: object) => Device;
  readonly runner: string;
  /** What the device takes, if that is not the code itself. */
  readonly forDevice?: (shader: CompiledShader) => CompiledShader;
  /** For hardware whose varyings have no locations: the component of each that a fragment shader reads, in order. */
  readonly varyingComponents?: (fragment: CompiledShader) => number[];
}

const readBack = ({ stage, code }: CompiledShader): CompiledShader =>
  compile({ sources: [{ name: `${stage}.spv`, bytes: code }], target: 'nir', separable: true }).shaders[0];

export const targets: Readonly<Record<TargetName, TargetRow>> = {
  rdna3: {
    target: rdna3,
    exampleOptions: '{"waveSize": 64}',
    extensions: { assembly: 's', code: 'bin' },
    device: (options) => createRdna3Device(options),
    runner: 'the RDNA3 emulator',
  },
  vc4: {
    target: vc4,
    exampleOptions: '{"borderColors": true}',
    extensions: { assembly: 's', code: 'bin' },
    device: () => createVc4Device(),
    runner: 'the VideoCore IV emulator',
    varyingComponents: ({ launch }) => (launch as FragmentLaunch).varyings.map(({ component }) => component),
  },
  i965: {
    target: i965,
    exampleOptions: '{"simd16": false}',
    extensions: { assembly: 's', code: 'bin' },
    device: () => createI965Device(),
    runner: 'the i965 emulator',
  },
  spirv: {
    target: spirvTarget,
    exampleOptions: '{"env": "vulkan1.3"}',
    extensions: { assembly: 'spvasm', code: 'spv' },
    device: () => createNirDevice(),
    runner: 'the interpreter, from the module',
    forDevice: readBack,
  },
  nir: {
    target: nirTarget,
    exampleOptions: '{}',
    extensions: { assembly: 'nir' },
    device: () => createNirDevice(),
    runner: 'the interpreter',
  },
};
