/** Descriptor sets, laid out from a program's reflection. */
import type { Resource } from '@tepui/core';
import { formatInfo, UnsupportedByDevice, type Descriptor, type Sampler } from '@tepui/simulator';
import type { Arena } from './arena.js';
import { VK } from './bindings.generated.js';
import { addressModes, compareOps, descriptorTypes, formatNumber } from './enums.js';
import type { Handle, Struct } from './ffi.js';
import { boundDescriptors, type Job } from './job.js';
import type { Submission } from './submission.js';

export interface Layout {
  readonly handle: Handle;
  readonly sets: readonly Handle[];
}

/** An array whose size is set at run time is as long as the job makes it. */
export function descriptorCount({ set, binding, count }: Resource, { call }: Job): number {
  const given = call.descriptors.filter((descriptor) => descriptor.set === set && descriptor.binding === binding);
  return count || Math.max(1, ...given.map(({ index }) => index + 1));
}

export function createLayout(arena: Arena, job: Job): Layout {
  const { resources, pushConstants } = job.program.reflection;
  const stageFlags = VK.SHADER_STAGE_ALL;
  const sets = Array.from({ length: Math.max(0, ...resources.map(({ set }) => set + 1)) }, (_, set) => {
    // Resources may alias one binding.
    const byBinding = new Map(resources.filter((resource) => resource.set === set).map((r) => [r.binding, r]));
    const pBindings = [...byBinding].map(([binding, resource]) => ({
      binding,
      descriptorType: descriptorTypes[resource.kind],
      descriptorCount: descriptorCount(resource, job),
      stageFlags,
    }));
    return arena.create('vkCreateDescriptorSetLayout', 'vkDestroyDescriptorSetLayout', { pBindings });
  });
  const handle = arena.create('vkCreatePipelineLayout', 'vkDestroyPipelineLayout', {
    pSetLayouts: sets,
    pPushConstantRanges: pushConstants ? [{ stageFlags, size: Math.ceil(pushConstants.size / 4) * 4 }] : [],
  });
  return { handle, sets };
}

export function bindDescriptors(submission: Submission, layout: Layout, bindPoint: number, job: Job): void {
  const { vk, device } = submission.context;
  const { pushConstants } = job.call;
  if (pushConstants && job.program.reflection.pushConstants) {
    submission.record('vkCmdPushConstants', layout.handle, VK.SHADER_STAGE_ALL, 0, pushConstants.length, pushConstants);
  }
  if (layout.sets.length === 0) return;
  const descriptorPool = submission.create('vkCreateDescriptorPool', 'vkDestroyDescriptorPool', {
    maxSets: layout.sets.length,
    pPoolSizes: job.program.reflection.resources.map((resource) => ({
      type: descriptorTypes[resource.kind],
      descriptorCount: descriptorCount(resource, job),
    })),
  });
  const sets = new BigUint64Array(layout.sets.length);
  vk.check('vkAllocateDescriptorSets', device, { descriptorPool, pSetLayouts: layout.sets }, sets);
  for (const { resource, descriptor } of boundDescriptors(job)) {
    const write = {
      dstSet: sets[descriptor.set],
      dstBinding: descriptor.binding,
      dstArrayElement: descriptor.index,
      descriptorCount: 1,
      descriptorType: descriptorTypes[resource.kind],
      ...contents(submission, resource, descriptor),
    };
    vk.call('vkUpdateDescriptorSets', device, 1, write, 0, []);
  }
  submission.record('vkCmdBindDescriptorSets', bindPoint, layout.handle, 0, sets.length, sets, 0, []);
}

function contents(submission: Submission, resource: Resource, descriptor: Descriptor): Struct {
  const { buffer: bytes, format, view, sampler } = descriptor;
  if (resource.kind === 'input-attachment') throw new UnsupportedByDevice('the Vulkan device has no input attachments');
  if (bytes) {
    const whole = { buffer: submission.buffer(bytes), range: Math.max(bytes.length, 1) };
    if (!format || !resource.kind.includes('texel')) return { pBufferInfo: whole };
    const info = { ...whole, format: formatNumber(format) };
    const isStorage = resource.kind === 'storage-texel-buffer';
    const needs = isStorage ? VK.FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT : VK.FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
    if (!(Number(submission.context.formatProperties(info.format).bufferFeatures) & needs))
      throw new UnsupportedByDevice(`the Vulkan driver has no such texel buffers of format ${format}`);
    return { pTexelBufferView: [submission.create('vkCreateBufferView', 'vkDestroyBufferView', info)] };
  }
  const integer = view !== undefined && formatInfo(view.image.format).kind.endsWith('int');
  const compares = resource.type.includes('Shadow');
  // The swizzle of a comparison is compiled into the shader.
  const bound = view && compares ? { ...view, swizzle: ['r', 'g', 'b', 'a'] as const } : view;
  return {
    pImageInfo: {
      sampler: sampler && createSampler(submission, sampler, compares, integer),
      imageView: bound && submission.images.view(bound, resource.kind === 'image' ? 'storage' : 'sampled'),
      imageLayout: VK.IMAGE_LAYOUT_GENERAL,
    },
  };
}

function createSampler(arena: Arena, sampler: Sampler, compareEnable: boolean, integer: boolean): Handle {
  const filter = (name: string): number => (name === 'linear' ? VK.FILTER_LINEAR : VK.FILTER_NEAREST);
  const [addressModeU, addressModeV, addressModeW] = sampler.wrap.map((wrap) => addressModes[wrap]);
  // Vulkan cannot turn mipmapping off. A `maxLod` of 0.25 keeps to level 0, and unlike 0 still allows minification.
  const [minLod, maxLod] = sampler.mipFilter === 'none' ? [0, 0.25] : [sampler.minLod, sampler.maxLod];
  return arena.create('vkCreateSampler', 'vkDestroySampler', {
    magFilter: filter(sampler.magFilter),
    minFilter: filter(sampler.minFilter),
    mipmapMode: sampler.mipFilter === 'linear' ? VK.SAMPLER_MIPMAP_MODE_LINEAR : VK.SAMPLER_MIPMAP_MODE_NEAREST,
    addressModeU,
    addressModeV,
    addressModeW,
    mipLodBias: sampler.lodBias,
    compareEnable,
    compareOp: compareOps[sampler.compare],
    minLod,
    maxLod,
    unnormalizedCoordinates: sampler.unnormalized,
    ...(sampler.wrap.includes('clamp-to-border') && border(arena, sampler.borderColor, integer)),
  });
}

function border({ context }: Arena, color: Sampler['borderColor'], integer: boolean): Struct {
  context.require('VK_EXT_custom_border_color');
  const customBorderColor = new Uint32Array((integer ? Int32Array : Float32Array).from(color).buffer);
  return {
    borderColor: integer ? VK.BORDER_COLOR_INT_CUSTOM_EXT : VK.BORDER_COLOR_FLOAT_CUSTOM_EXT,
    pNext: context.vk.allocate('VkSamplerCustomBorderColorCreateInfoEXT', { customBorderColor }),
  };
}
