/** The device interface's names for things, as Vulkan's numbers. */
import type { ResourceKind, Stage } from '@tepui/core';
import type { CompareOp, Format, RasterState, Swizzle, Topology, Wrap } from '@tepui/simulator';
import { plainFormats, VK } from './bindings.generated.js';

export const formats: Readonly<Record<Format, number>> = {
  ...plainFormats,
  rgb10a2unorm: VK.FORMAT_A2B10G10R10_UNORM_PACK32,
  rgb10a2uint: VK.FORMAT_A2B10G10R10_UINT_PACK32,
  rg11b10ufloat: VK.FORMAT_B10G11R11_UFLOAT_PACK32,
  depth16unorm: VK.FORMAT_D16_UNORM,
  depth32float: VK.FORMAT_D32_SFLOAT,
};

export const stageBits: Readonly<Partial<Record<Stage, number>>> = {
  vertex: VK.SHADER_STAGE_VERTEX_BIT,
  'tess-control': VK.SHADER_STAGE_TESSELLATION_CONTROL_BIT,
  'tess-eval': VK.SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
  geometry: VK.SHADER_STAGE_GEOMETRY_BIT,
  fragment: VK.SHADER_STAGE_FRAGMENT_BIT,
  compute: VK.SHADER_STAGE_COMPUTE_BIT,
};

export const descriptorTypes: Readonly<Partial<Record<ResourceKind, number>>> = {
  'uniform-buffer': VK.DESCRIPTOR_TYPE_UNIFORM_BUFFER,
  'storage-buffer': VK.DESCRIPTOR_TYPE_STORAGE_BUFFER,
  'combined-sampler': VK.DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
  texture: VK.DESCRIPTOR_TYPE_SAMPLED_IMAGE,
  sampler: VK.DESCRIPTOR_TYPE_SAMPLER,
  image: VK.DESCRIPTOR_TYPE_STORAGE_IMAGE,
  'uniform-texel-buffer': VK.DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
  'storage-texel-buffer': VK.DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
  'input-attachment': VK.DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
};

export const topologies: Readonly<Record<Topology, number>> = {
  points: VK.PRIMITIVE_TOPOLOGY_POINT_LIST,
  lines: VK.PRIMITIVE_TOPOLOGY_LINE_LIST,
  'line-strip': VK.PRIMITIVE_TOPOLOGY_LINE_STRIP,
  triangles: VK.PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
  'triangle-strip': VK.PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
  'triangle-fan': VK.PRIMITIVE_TOPOLOGY_TRIANGLE_FAN,
  'lines-adjacency': VK.PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY,
  'line-strip-adjacency': VK.PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY,
  'triangles-adjacency': VK.PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY,
  'triangle-strip-adjacency': VK.PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY,
  patches: VK.PRIMITIVE_TOPOLOGY_PATCH_LIST,
};

export const cullModes: Readonly<Record<RasterState['cull'], number>> = {
  none: VK.CULL_MODE_NONE,
  front: VK.CULL_MODE_FRONT_BIT,
  back: VK.CULL_MODE_BACK_BIT,
};

export const compareOps: Readonly<Record<CompareOp, number>> = {
  never: VK.COMPARE_OP_NEVER,
  less: VK.COMPARE_OP_LESS,
  equal: VK.COMPARE_OP_EQUAL,
  'less-equal': VK.COMPARE_OP_LESS_OR_EQUAL,
  greater: VK.COMPARE_OP_GREATER,
  'not-equal': VK.COMPARE_OP_NOT_EQUAL,
  'greater-equal': VK.COMPARE_OP_GREATER_OR_EQUAL,
  always: VK.COMPARE_OP_ALWAYS,
};

export const addressModes: Readonly<Record<Wrap, number>> = {
  repeat: VK.SAMPLER_ADDRESS_MODE_REPEAT,
  'mirrored-repeat': VK.SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
  'clamp-to-edge': VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
  'clamp-to-border': VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
  'mirror-clamp-to-edge': VK.SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE,
};

export const swizzles: Readonly<Record<Swizzle, number>> = {
  r: VK.COMPONENT_SWIZZLE_R,
  g: VK.COMPONENT_SWIZZLE_G,
  b: VK.COMPONENT_SWIZZLE_B,
  a: VK.COMPONENT_SWIZZLE_A,
  zero: VK.COMPONENT_SWIZZLE_ZERO,
  one: VK.COMPONENT_SWIZZLE_ONE,
};

export const imageTypes = {
  '1d': { image: VK.IMAGE_TYPE_1D, view: VK.IMAGE_VIEW_TYPE_1D, arrayView: VK.IMAGE_VIEW_TYPE_1D_ARRAY },
  '2d': { image: VK.IMAGE_TYPE_2D, view: VK.IMAGE_VIEW_TYPE_2D, arrayView: VK.IMAGE_VIEW_TYPE_2D_ARRAY },
  '3d': { image: VK.IMAGE_TYPE_3D, view: VK.IMAGE_VIEW_TYPE_3D, arrayView: VK.IMAGE_VIEW_TYPE_3D },
  cube: { image: VK.IMAGE_TYPE_2D, view: VK.IMAGE_VIEW_TYPE_CUBE, arrayView: VK.IMAGE_VIEW_TYPE_CUBE_ARRAY },
} as const;
