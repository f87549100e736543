/** Pipelines, from a program and the state of a call. */
import { UnsupportedByDevice } from '@tepui/simulator';
import type { Arena } from './arena.js';
import { VK } from './bindings.generated.js';
import { createLayout, descriptorCount, type Layout } from './descriptors.js';
import { formatNumber, stageBits } from './enums.js';
import { missingFeature, missingGuarantee } from './features.js';
import type { Handle } from './ffi.js';
import { featuresOf, graphicsState } from './graphics-state.js';
import type { Job } from './job.js';

export interface Pipeline {
  readonly handle: Handle;
  readonly layout: Layout;
}

/** Equal for jobs that can share a pipeline. */
export function pipelineKey(job: Job): string {
  const { program, call } = job;
  const counts = program.reflection.resources.map((resource) => descriptorCount(resource, job));
  const state = 'framebuffer' in call && graphicsState(call, (_, members) => members);
  return JSON.stringify([program.id, counts, state]);
}

export function createPipeline(arena: Arena, job: Job): Pipeline {
  try {
    return tryPipeline(arena, job);
  } catch (error) {
    const { abilities } = arena.context;
    const missing = job.program.shaders.map(({ code }) => missingGuarantee(code, abilities)).find(Boolean);
    throw missing ? new UnsupportedByDevice(`the Vulkan driver lacks ${missing}`) : error;
  }
}

function tryPipeline(arena: Arena, job: Job): Pipeline {
  const { context } = arena;
  const { program, call } = job;
  const layout = createLayout(arena, job);
  const pStages = program.shaders.map(({ stage, code, launch }) => {
    // The copy is aligned, which an array that came from another process need not be.
    const info = { codeSize: code.length, pCode: Uint8Array.from(code) };
    const missing = missingFeature(info.pCode, stage, context.abilities);
    if (missing) throw new UnsupportedByDevice(`the Vulkan driver lacks ${missing}`);
    const module = arena.create('vkCreateShaderModule', 'vkDestroyShaderModule', info);
    const { entryPoint: pName, subgroupSize: requiredSubgroupSize, fullSubgroups } = launch;
    const pNext =
      requiredSubgroupSize &&
      context.vk.allocate('VkPipelineShaderStageRequiredSubgroupSizeCreateInfo', { requiredSubgroupSize });
    const flags = fullSubgroups && VK.PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    return { pNext, flags, stage: stageBits[stage], module, pName };
  });
  if (!('framebuffer' in call)) {
    const info = { stage: pStages[0], layout: layout.handle };
    return { handle: arena.create('vkCreateComputePipelines', 'vkDestroyPipeline', 0, 1, info), layout };
  }
  for (const feature of featuresOf(call)) context.require(feature);
  for (const { format } of call.attributes) {
    if (!(Number(context.formatProperties(formatNumber(format)).bufferFeatures) & VK.FORMAT_FEATURE_VERTEX_BUFFER_BIT))
      throw new UnsupportedByDevice(`the Vulkan driver has no vertex attributes of format ${format}`);
  }
  const state = graphicsState(call, (name, members) => context.vk.allocate(name, members));
  const info = { ...state, pStages, layout: layout.handle };
  return { handle: arena.create('vkCreateGraphicsPipelines', 'vkDestroyPipeline', 0, 1, info), layout };
}
