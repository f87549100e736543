/** The device interface's names for things, as Vulkan's numbers. */
import type { ResourceKind, Stage } from '@tepui/core';
import { UnsupportedByDevice, type BlendEquation, type BlendFactor, type CompareOp } from '@tepui/simulator';
import type { Format, RasterState, StencilOp, Swizzle, Topology, Wrap } from '@tepui/simulator';
import { parseVulkanFormat } from '../vulkan-formats.js';
import { formatNumbers, VK } from './bindings.generated.js';

const knownFormats = Object.entries(formatNumbers).map(([name, number]) => ({ ...parseVulkanFormat(name), number }));

/** `withStencil` asks for the format that joins stencil values to a depth format. */
export function formatNumber(format: Format, withStencil = false): number {
  const found = knownFormats.find((known) => known.format === format && (known.hasStencil ?? false) === withStencil);
  if (!found) throw new UnsupportedByDevice(`Vulkan has no format ${format}${withStencil ? ' with stencil' : ''}`);
  return found.number;
}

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
  'front-and-back': VK.CULL_MODE_FRONT_AND_BACK,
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

export const polygonModes = {
  fill: VK.POLYGON_MODE_FILL,
  line: VK.POLYGON_MODE_LINE,
  point: VK.POLYGON_MODE_POINT,
} as const;

export const stencilOps: Readonly<Record<StencilOp, number>> = {
  keep: VK.STENCIL_OP_KEEP,
  zero: VK.STENCIL_OP_ZERO,
  replace: VK.STENCIL_OP_REPLACE,
  invert: VK.STENCIL_OP_INVERT,
  'increment-and-clamp': VK.STENCIL_OP_INCREMENT_AND_CLAMP,
  'decrement-and-clamp': VK.STENCIL_OP_DECREMENT_AND_CLAMP,
  'increment-and-wrap': VK.STENCIL_OP_INCREMENT_AND_WRAP,
  'decrement-and-wrap': VK.STENCIL_OP_DECREMENT_AND_WRAP,
};

export const blendOps: Readonly<Record<BlendEquation['op'], number>> = {
  add: VK.BLEND_OP_ADD,
  subtract: VK.BLEND_OP_SUBTRACT,
  'reverse-subtract': VK.BLEND_OP_REVERSE_SUBTRACT,
  min: VK.BLEND_OP_MIN,
  max: VK.BLEND_OP_MAX,
};

export const blendFactors: Readonly<Record<BlendFactor, number>> = {
  zero: VK.BLEND_FACTOR_ZERO,
  one: VK.BLEND_FACTOR_ONE,
  'src-alpha-saturate': VK.BLEND_FACTOR_SRC_ALPHA_SATURATE,
  'src-color': VK.BLEND_FACTOR_SRC_COLOR,
  'one-minus-src-color': VK.BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
  'src-alpha': VK.BLEND_FACTOR_SRC_ALPHA,
  'one-minus-src-alpha': VK.BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
  'dst-color': VK.BLEND_FACTOR_DST_COLOR,
  'one-minus-dst-color': VK.BLEND_FACTOR_ONE_MINUS_DST_COLOR,
  'dst-alpha': VK.BLEND_FACTOR_DST_ALPHA,
  'one-minus-dst-alpha': VK.BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
  'constant-color': VK.BLEND_FACTOR_CONSTANT_COLOR,
  'one-minus-constant-color': VK.BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR,
  'constant-alpha': VK.BLEND_FACTOR_CONSTANT_ALPHA,
  'one-minus-constant-alpha': VK.BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
  'src1-color': VK.BLEND_FACTOR_SRC1_COLOR,
  'one-minus-src1-color': VK.BLEND_FACTOR_ONE_MINUS_SRC1_COLOR,
  'src1-alpha': VK.BLEND_FACTOR_SRC1_ALPHA,
  'one-minus-src1-alpha': VK.BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA,
};
