/** Pipelines, from a program and the state of a call. */
import type { DrawCall } from '@tepui/simulator';
import type { Arena } from './arena.js';
import { VK } from './bindings.generated.js';
import { createLayout, descriptorCount, type Layout } from './descriptors.js';
import { compareOps, cullModes, formats, stageBits, topologies } from './enums.js';
import type { Handle, Struct, StructName } from './ffi.js';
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
  const { context } = arena;
  const { program, call } = job;
  const layout = createLayout(arena, job);
  const pStages = program.shaders.map(({ stage, code, launch }) => {
    // The copy is aligned, which an array that came from another process need not be.
    const info = { codeSize: code.length, pCode: Uint8Array.from(code) };
    const module = arena.create('vkCreateShaderModule', 'vkDestroyShaderModule', info);
    return { stage: stageBits[stage], module, pName: launch.entryPoint };
  });
  if (!('framebuffer' in call)) {
    const info = { stage: pStages[0], layout: layout.handle };
    return { handle: arena.create('vkCreateComputePipelines', 'vkDestroyPipeline', 0, 1, info), layout };
  }
  if (call.raster.nearZ !== 0) context.require('VK_EXT_depth_clip_control');
  if (call.raster.provokingVertex === 'last') context.require('VK_EXT_provoking_vertex');
  const state = graphicsState(call, (name, members) => context.vk.allocate(name, members));
  const info = { ...state, pStages, layout: layout.handle };
  return { handle: arena.create('vkCreateGraphicsPipelines', 'vkDestroyPipeline', 0, 1, info), layout };
}

/** `extension` makes a structure for a `pNext` chain. */
function graphicsState(call: DrawCall, extension: (name: StructName, members: Struct) => Struct | Uint8Array): Struct {
  const { attributes, raster, framebuffer } = call;
  const { width, height, colors, depth } = framebuffer;
  const lastVertex = { provokingVertexMode: VK.PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT };
  const lowerLeft = { domainOrigin: VK.TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT };
  return {
    pNext: extension('VkPipelineRenderingCreateInfo', {
      pColorAttachmentFormats: colors.map(({ format }) => formats[format]),
      depthAttachmentFormat: depth && formats[depth.format],
    }),
    pVertexInputState: {
      pVertexBindingDescriptions: attributes.map(({ stride, perInstance }, binding) => ({
        binding,
        stride,
        inputRate: perInstance ? VK.VERTEX_INPUT_RATE_INSTANCE : VK.VERTEX_INPUT_RATE_VERTEX,
      })),
      pVertexAttributeDescriptions: attributes.map(({ location, format }, binding) => ({
        location,
        binding,
        format: formats[format],
      })),
    },
    pInputAssemblyState: { topology: topologies[call.topology] },
    pTessellationState: {
      pNext:
        raster.tessellationOrigin === 'lower-left' &&
        extension('VkPipelineTessellationDomainOriginStateCreateInfo', lowerLeft),
      patchControlPoints: call.patchVertices,
    },
    pViewportState: {
      pNext:
        raster.nearZ !== 0 && extension('VkPipelineViewportDepthClipControlCreateInfoEXT', { negativeOneToOne: true }),
      pViewports: [{ ...raster.viewport, maxDepth: 1 }],
      pScissors: [{ extent: { width, height } }],
    },
    pRasterizationState: {
      pNext:
        raster.provokingVertex === 'last' &&
        extension('VkPipelineRasterizationProvokingVertexStateCreateInfoEXT', lastVertex),
      cullMode: cullModes[raster.cull],
      frontFace: raster.frontFace === 'clockwise' ? VK.FRONT_FACE_CLOCKWISE : VK.FRONT_FACE_COUNTER_CLOCKWISE,
      lineWidth: 1,
    },
    pMultisampleState: { rasterizationSamples: (colors.at(0) ?? depth)?.samples ?? 1 },
    pDepthStencilState: {
      depthTestEnable: raster.depthTest !== undefined,
      depthWriteEnable: raster.depthTest?.write,
      depthCompareOp: raster.depthTest && compareOps[raster.depthTest.compare],
    },
    pColorBlendState: { pAttachments: colors.map(() => ({ colorWriteMask: 0xf })) },
  };
}
