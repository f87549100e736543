/**
 * The device that runs our SPIR-V on the system's Vulkan driver, which shares no code with the simulator. Each call
 * is a self-contained job, sent through a worker thread (so that it can be waited for) to a child process.
 */
import { stages } from '@tepui/core';
import { UnsupportedByDevice, type Device } from '@tepui/simulator';
import { createSyncFn } from 'synckit';
import { writableMemory, type Job, type Outcome, type Program } from './job.js';

/** Throws `UnsupportedByDevice`, saying what to install, if there is no usable driver. */
export function createVulkanDevice(): Device {
  const send = createSyncFn<(job?: Job) => Promise<Outcome>>(new URL('./vulkan-bridge.worker.js', import.meta.url));
  const run = (job?: Job): void => {
    const outcome = send(job);
    if (outcome.kind === 'unsupported') throw new UnsupportedByDevice(outcome.message);
    if (outcome.kind !== 'done') throw new Error(outcome.message);
    if (job) writableMemory(job).forEach((bytes, i) => bytes.set(outcome.memory[i]));
  };
  run();
  return {
    name: 'vulkan',
    stages,
    compileOptions(state) {
      if (state?.topology !== 'patches') return { target: 'spirv' };
      const { patchVertices: vertices, defaultTessLevels: levels } = state;
      const patch = { vertices, outerLevels: levels?.outer, innerLevels: levels?.inner };
      return { target: 'spirv', targetOptions: { patch } };
    },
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
