/** The optional features and extensions of Vulkan that the simulated devices have, by Vulkan's names. */
import type { Rdna3Options } from '@tepui/gpu-isa-backend/rdna3';

const forEachFloat = (control: string): string[] => [16, 32, 64].map((size) => `shader${control}Float${size}`);
const floatAtomics = (place: string): string[] => ['s', 'Add', 'MinMax'].map((kind) => `shader${place}Atomic${kind}`);

/** What the compiler does for every target, and what the devices' common fixed-function stages do. */
const common = `
  fullDrawIndexUint32 imageCubeArray largePoints wideLines fillModeNonSolid
  VK_KHR_maintenance1 VK_KHR_maintenance2 VK_KHR_maintenance3 VK_KHR_maintenance4 maintenance4
  independentBlend dualSrcBlend logicOp sampleRateShading VK_EXT_shader_stencil_export
  VK_AMD_shader_early_and_late_fragment_tests
  depthClamp depthBiasClamp depthBounds VK_EXT_depth_range_unrestricted VK_EXT_depth_clamp_zero_one depthClampZeroOne
  VK_EXT_index_type_uint8 indexTypeUint8 VK_EXT_primitive_topology_list_restart
  geometryShader tessellationShader shaderTessellationAndGeometryPointSize
  VK_EXT_transform_feedback transformFeedback geometryStreams
  vertexPipelineStoresAndAtomics fragmentStoresAndAtomics
  VK_EXT_shader_subgroup_ballot VK_EXT_shader_subgroup_vote shaderResourceMinLod
  shaderClipDistance shaderCullDistance shaderImageGatherExtended
  shaderStorageImageExtendedFormats shaderStorageImageMultisample
  shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat
  shaderUniformBufferArrayDynamicIndexing shaderSampledImageArrayDynamicIndexing
  shaderStorageBufferArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing

  shaderFloat64 shaderInt64 shaderInt16
  VK_KHR_shader_float16_int8 shaderFloat16 shaderInt8
  VK_KHR_16bit_storage storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16
  VK_KHR_8bit_storage storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8
  VK_KHR_shader_subgroup_extended_types shaderSubgroupExtendedTypes

  VK_EXT_subgroup_size_control subgroupSizeControl computeFullSubgroups
  VK_KHR_shader_integer_dot_product shaderIntegerDotProduct
  VK_KHR_shader_clock shaderSubgroupClock shaderDeviceClock
  VK_KHR_compute_shader_derivatives VK_NV_compute_shader_derivatives
  computeDerivativeGroupQuads computeDerivativeGroupLinear
  VK_EXT_fragment_shader_interlock fragmentShaderPixelInterlock fragmentShaderSampleInterlock
  VK_EXT_post_depth_coverage VK_EXT_conservative_rasterization
  VK_KHR_vertex_attribute_divisor VK_EXT_vertex_attribute_divisor
  vertexAttributeInstanceRateDivisor vertexAttributeInstanceRateZeroDivisor

  VK_KHR_spirv_1_4 VK_KHR_storage_buffer_storage_class VK_KHR_shader_non_semantic_info
  VK_KHR_relaxed_block_layout VK_KHR_uniform_buffer_standard_layout VK_EXT_scalar_block_layout
  VK_KHR_shader_draw_parameters VK_EXT_descriptor_indexing
  VK_KHR_shader_float_controls VK_KHR_shader_float_controls2 shaderFloatControls2
  ${['DenormPreserve', 'DenormFlushToZero', 'SignedZeroInfNanPreserve', 'RoundingModeRTE', 'RoundingModeRTZ'].flatMap(forEachFloat).join(' ')}
  VK_EXT_robustness2 robustImageAccess2 nullDescriptor
  VK_EXT_image_robustness robustImageAccess
  VK_KHR_shader_atomic_int64 shaderBufferInt64Atomics shaderSharedInt64Atomics
  VK_EXT_shader_image_atomic_int64 shaderImageInt64Atomics VK_EXT_shader_atomic_float
  ${['BufferFloat32', 'BufferFloat64', 'SharedFloat32', 'SharedFloat64', 'ImageFloat32'].flatMap(floatAtomics).join(' ')}
  VK_EXT_inline_uniform_block inlineUniformBlock VK_EXT_mutable_descriptor_type mutableDescriptorType
  VK_KHR_variable_pointers variablePointers variablePointersStorageBuffer
  VK_KHR_vulkan_memory_model vulkanMemoryModel vulkanMemoryModelDeviceScope
  VK_KHR_zero_initialize_workgroup_memory shaderZeroInitializeWorkgroupMemory
  VK_KHR_workgroup_memory_explicit_layout workgroupMemoryExplicitLayout workgroupMemoryExplicitLayoutScalarBlockLayout
  workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess
  VK_KHR_shader_subgroup_uniform_control_flow VK_KHR_shader_maximal_reconvergence
  VK_KHR_shader_terminate_invocation VK_EXT_shader_demote_to_helper_invocation
`;

const nirOnly = `
  robustBufferAccess robustBufferAccess2
  VK_EXT_mesh_shader taskShader meshShader
`;

const rdna3Only = `
  storageInputOutput16
`;

const names = (...lists: string[]): string[] => lists.join(' ').trim().split(/\s+/);

export const nirFeatures = (): string[] => names(common, nirOnly);

/** Buffers are robust only if the target is asked to make them so. */
export function rdna3Features({ robustBufferAccess, robustBufferAccess2 }: Rdna3Options): string[] {
  const robust = robustBufferAccess2
    ? 'robustBufferAccess robustBufferAccess2'
    : robustBufferAccess
      ? 'robustBufferAccess'
      : '';
  return names(common, rdna3Only, robust);
}
