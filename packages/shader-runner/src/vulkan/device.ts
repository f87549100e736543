/**
 * The device that runs our SPIR-V on the system's Vulkan driver, which shares no code with the simulator. Each call
 * is a self-contained job, sent through a worker thread (so that it can be waited for) to a child process.
 */
import { basicStages } from '@tepui/core';
import { UnsupportedByDevice, type Device, type PipelineState, type Swizzle } from '@tepui/simulator';
import type { SpirvTargetOptions } from '@tepui/spirv-backend';
import { createSyncFn } from 'synckit';
import { writableMemory, type Job, type Outcome, type Program } from './job.js';

/** What a view of a depth image has in each channel. */
const depthChannels: Readonly<Record<Swizzle, string>> = { r: 'r', g: '0', b: '0', a: '1', zero: '0', one: '1' };

/** The state that OpenGL has and Vulkan lacks, which is therefore compiled in. */
function targetOptions(state: PipelineState): SpirvTargetOptions {
  const { topology, patchVertices: vertices, defaultTessLevels: levels, descriptors } = state;
  const depthSwizzles = descriptors.flatMap(({ set, binding, index, view }) => {
    if (!view?.image.format.startsWith('depth')) return [];
    return [{ set, binding, index, swizzle: view.swizzle.map((channel) => depthChannels[channel]).join('') }];
  });
  return {
    ...(topology === 'patches' && { patch: { vertices, outerLevels: levels?.outer, innerLevels: levels?.inner } }),
    ...(depthSwizzles.length > 0 && { depthSwizzles }),
  };
}

function errorOf(outcome: Outcome): Error {
  const message = 'message' in outcome ? outcome.message : `the Vulkan driver answered '${outcome.kind}' out of turn`;
  return outcome.kind === 'unsupported' ? new UnsupportedByDevice(message) : new Error(message);
}

/** Ranges of one buffer may overlap, and the driver had a copy of each, so of those only what it changed comes back. */
function copyBack(arrays: readonly Uint8Array[], contents: readonly Uint8Array[]): void {
  const isShared = (bytes: Uint8Array) => arrays.some((other) => other !== bytes && other.buffer === bytes.buffer);
  const before = arrays.map((bytes) => (isShared(bytes) ? bytes.slice() : undefined));
  arrays.forEach((bytes, i) => {
    if (!before[i]) bytes.set(contents[i]);
    before[i]?.forEach((old, at) => contents[i][at] !== old && (bytes[at] = contents[i][at]));
  });
}

/** Throws `UnsupportedByDevice`, saying what to install, if there is no usable driver. */
export function createVulkanDevice(): Device {
  const send = createSyncFn<(job?: Job) => Promise<Outcome>>(new URL('./vulkan-bridge.worker.js', import.meta.url));
  const opened = send();
  if (opened.kind !== 'opened') throw errorOf(opened);
  const { features, subgroupSizes } = opened.abilities;
  const run = (job: Job): void => {
    const outcome = send(job);
    if (outcome.kind !== 'done') throw errorOf(outcome);
    copyBack(writableMemory(job), outcome.memory);
  };
  return {
    name: 'vulkan',
    stages: basicStages,
    features,
    subgroupSizes,
    compileOptions: (state) => ({ target: 'spirv', targetOptions: { ...(state && targetOptions(state)) } }),
    load(compiled) {
      const shaders = (compiled.shaders as Program['shaders']).map(({ stage, code, launch }) => ({
        stage,
        code,
        launch,
      }));
      const program = { id: crypto.randomUUID(), reflection: compiled.reflection, shaders };
      return { dispatch: (call) => run({ program, call }), draw: (call) => run({ program, call }) };
    },
  };
}
