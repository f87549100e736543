import { compile } from '@tepui/compiler';
import { createNirDevice } from '../../nir/device.js';
import { createRdna3Device } from '../device.js';
import { compileAndRun } from './calls.js';

const targetOptions = { spirvVersion: '1.4' };

const viaSpirv = (source) => ({
  name: 'test.spv',
  bytes: compile({ sources: [source], api: 'vulkan', target: 'spirv', targetOptions, validate: true }).shaders[0].code,
});

const direct = (source) => source;

/** The ways from GLSL to a result. */
export const routes = [
  { name: 'nir', device: createNirDevice, prepare: direct },
  { name: 'rdna3', device: createRdna3Device, prepare: direct },
  { name: 'rdna3, lowered early', device: createRdna3Device, prepare: direct, passes: 'early-lowering, default' },
  { name: 'rdna3, through SPIR-V', device: createRdna3Device, prepare: viaSpirv },
];

/** Those that take SPIR-V too. */
export const spirvRoutes = routes.filter(({ passes }) => !passes);

/** Runs one workgroup of a Vulkan compute shader, in GLSL or SPIR-V assembly. `arrays` are its buffers, by binding; one may stand twice. */
export function dispatchOn({ device, prepare, passes }, text, arrays, options) {
  const descriptors = arrays.map(({ buffer }, binding) => ({
    set: 0,
    binding,
    index: 0,
    buffer: new Uint8Array(buffer),
  }));
  const source = prepare(
    text.includes('OpEntryPoint')
      ? { name: 'test.spvasm', text }
      : { name: 'test.comp', text: `#version 450\n${text}` },
  );
  compileAndRun(device(), [source], { descriptors, workgroups: [1, 1, 1] }, { passes, ...options });
}
