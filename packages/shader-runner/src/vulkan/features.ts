/** The driver's optional features that the device turns on, and which of them a SPIR-V module needs. */
import type { Stage } from '@tepui/core';
import { enumName, readModule, type Enumerant } from '@tepui/spirv';
import { VK } from './bindings.generated.js';
import { stageBits } from './enums.js';
import type { StructName } from './ffi.js';

export const coreFeatures: readonly StructName[] = [
  'VkPhysicalDeviceVulkan11Features',
  'VkPhysicalDeviceVulkan12Features',
  'VkPhysicalDeviceVulkan13Features',
];

/** The extensions that are enabled where the driver has them, each with the structure of its features. */
export const extensionFeatures: Readonly<Record<string, StructName>> = {
  VK_AMD_shader_early_and_late_fragment_tests: 'VkPhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD',
  VK_EXT_custom_border_color: 'VkPhysicalDeviceCustomBorderColorFeaturesEXT',
  VK_EXT_depth_clamp_zero_one: 'VkPhysicalDeviceDepthClampZeroOneFeaturesKHR',
  VK_EXT_depth_clip_control: 'VkPhysicalDeviceDepthClipControlFeaturesEXT',
  VK_EXT_fragment_shader_interlock: 'VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT',
  VK_EXT_index_type_uint8: 'VkPhysicalDeviceIndexTypeUint8Features',
  VK_EXT_primitive_topology_list_restart: 'VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT',
  VK_EXT_provoking_vertex: 'VkPhysicalDeviceProvokingVertexFeaturesEXT',
  VK_EXT_shader_atomic_float: 'VkPhysicalDeviceShaderAtomicFloatFeaturesEXT',
  VK_EXT_shader_atomic_float2: 'VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT',
  VK_EXT_shader_image_atomic_int64: 'VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT',
  VK_KHR_compute_shader_derivatives: 'VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR',
  VK_KHR_depth_clamp_zero_one: 'VkPhysicalDeviceDepthClampZeroOneFeaturesKHR',
  VK_KHR_fragment_shader_barycentric: 'VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR',
  VK_KHR_shader_clock: 'VkPhysicalDeviceShaderClockFeaturesKHR',
  VK_KHR_shader_expect_assume: 'VkPhysicalDeviceShaderExpectAssumeFeatures',
  VK_KHR_shader_float_controls2: 'VkPhysicalDeviceShaderFloatControls2Features',
  VK_KHR_shader_maximal_reconvergence: 'VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR',
  VK_KHR_shader_quad_control: 'VkPhysicalDeviceShaderQuadControlFeaturesKHR',
  VK_KHR_shader_subgroup_rotate: 'VkPhysicalDeviceShaderSubgroupRotateFeatures',
  VK_KHR_shader_subgroup_uniform_control_flow: 'VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR',
  VK_KHR_workgroup_memory_explicit_layout: 'VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR',
};

/** Those that have no features of their own, or whose features are in Vulkan 1.3. */
export const plainExtensions = `
  VK_EXT_descriptor_indexing VK_EXT_post_depth_coverage VK_EXT_scalar_block_layout
  VK_EXT_shader_demote_to_helper_invocation VK_EXT_shader_stencil_export VK_EXT_shader_subgroup_ballot
  VK_EXT_shader_subgroup_vote VK_EXT_shader_viewport_index_layer VK_EXT_subgroup_size_control VK_KHR_16bit_storage
  VK_KHR_8bit_storage VK_KHR_buffer_device_address VK_KHR_maintenance1 VK_KHR_maintenance4 VK_KHR_relaxed_block_layout
  VK_KHR_shader_atomic_int64 VK_KHR_shader_draw_parameters VK_KHR_shader_float16_int8 VK_KHR_shader_float_controls
  VK_KHR_shader_integer_dot_product VK_KHR_shader_non_semantic_info VK_KHR_shader_subgroup_extended_types
  VK_KHR_shader_terminate_invocation VK_KHR_spirv_1_4 VK_KHR_storage_buffer_storage_class
  VK_KHR_uniform_buffer_standard_layout VK_KHR_variable_pointers VK_KHR_vulkan_memory_model
  VK_KHR_zero_initialize_workgroup_memory
`
  .trim()
  .split(/\s+/);

/** Enabling this one changes what every draw does, so only the draws that ask for it get a device that has it. */
export const unrestrictedDepth = 'VK_EXT_depth_range_unrestricted';

/** What the device tells its callers, and checks modules against. */
export interface Abilities {
  readonly features: readonly string[];
  readonly subgroupSizes: readonly number[];
  /** Vulkan's masks of the subgroup operations that there are, and of the stages that have them. */
  readonly subgroupOperations: number;
  readonly subgroupStages: number;
}

const capabilityFeatures: Readonly<Partial<Record<Enumerant<'Capability'>, string>>> = {
  Float16: 'shaderFloat16',
  Float64: 'shaderFloat64',
  Int8: 'shaderInt8',
  Int16: 'shaderInt16',
  Int64: 'shaderInt64',
  Int64ImageEXT: 'VK_EXT_shader_image_atomic_int64',
  StorageImageMultisample: 'shaderStorageImageMultisample',
  StorageInputOutput16: 'storageInputOutput16',
  VariablePointers: 'variablePointers',
  VariablePointersStorageBuffer: 'variablePointersStorageBuffer',
  VulkanMemoryModel: 'vulkanMemoryModel',
  WorkgroupMemoryExplicitLayoutKHR: 'workgroupMemoryExplicitLayout',
  StencilExportEXT: 'VK_EXT_shader_stencil_export',
  SubgroupBallotKHR: 'VK_EXT_shader_subgroup_ballot',
  SubgroupVoteKHR: 'VK_EXT_shader_subgroup_vote',
  ShaderClockKHR: 'VK_KHR_shader_clock',
  FloatControls2: 'shaderFloatControls2',
  QuadControlKHR: 'shaderQuadControl',
  GroupNonUniformRotateKHR: 'shaderSubgroupRotate',
  FragmentBarycentricKHR: 'fragmentShaderBarycentric',
  FragmentShaderPixelInterlockEXT: 'fragmentShaderPixelInterlock',
  FragmentShaderSampleInterlockEXT: 'fragmentShaderSampleInterlock',
  ComputeDerivativeGroupQuadsKHR: 'computeDerivativeGroupQuads',
  ComputeDerivativeGroupLinearKHR: 'computeDerivativeGroupLinear',
};

const modeFeatures: Readonly<Partial<Record<Enumerant<'ExecutionMode'>, string>>> = {
  MaximallyReconvergesKHR: 'shaderMaximalReconvergence',
  SubgroupUniformControlFlowKHR: 'shaderSubgroupUniformControlFlow',
};

const subgroupOperations: Readonly<Partial<Record<Enumerant<'Capability'>, number>>> = {
  GroupNonUniform: VK.SUBGROUP_FEATURE_BASIC_BIT,
  GroupNonUniformVote: VK.SUBGROUP_FEATURE_VOTE_BIT,
  GroupNonUniformArithmetic: VK.SUBGROUP_FEATURE_ARITHMETIC_BIT,
  GroupNonUniformBallot: VK.SUBGROUP_FEATURE_BALLOT_BIT,
  GroupNonUniformShuffle: VK.SUBGROUP_FEATURE_SHUFFLE_BIT,
  GroupNonUniformShuffleRelative: VK.SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT,
  GroupNonUniformClustered: VK.SUBGROUP_FEATURE_CLUSTERED_BIT,
  GroupNonUniformQuad: VK.SUBGROUP_FEATURE_QUAD_BIT,
};

/** The first thing that a module needs and the driver lacks. A driver that is given such a module may crash. */
export function missingFeature(code: Uint8Array, stage: Stage, abilities: Abilities): string | undefined {
  const operationsHere = abilities.subgroupStages & (stageBits[stage] ?? 0) ? abilities.subgroupOperations : 0;
  for (const { op, operands } of readModule(code).instructions) {
    const capability = op === 'Capability' ? enumName('Capability', operands[0]) : undefined;
    const feature = capability && capabilityFeatures[capability];
    if (feature && !abilities.features.includes(feature)) return feature;
    if (capability && (subgroupOperations[capability] ?? 0) & ~operationsHere)
      return `${capability} in ${stage} shaders`;
  }
  return undefined;
}

/**
 * A feature that the driver lacks, and whose guarantee a module asks for. Drivers often take such a module, and keep
 * the guarantee too, so it is tried all the same.
 */
export function missingGuarantee(code: Uint8Array, { features }: Abilities): string | undefined {
  return readModule(code)
    .instructions.map(({ op, operands }) =>
      op === 'ExecutionMode' ? enumName('ExecutionMode', operands[1]) : undefined,
    )
    .map((mode) => mode && modeFeatures[mode])
    .find((feature) => feature !== undefined && !features.includes(feature));
}
