/** The capabilities that the front end implements. A module that declares any other is refused by name. */
import type { Enumerant } from '@tepui/spirv';
import { rayExtensions } from '@tepui/spirv/unstable';

// prettier-ignore
export const supportedCapabilities: ReadonlySet<Enumerant<'Capability'>> = new Set([
  // Stages and their interfaces.
  'Matrix', 'Shader', 'Geometry', 'Tessellation', 'TessellationPointSize', 'GeometryPointSize', 'GeometryStreams',
  'ClipDistance', 'CullDistance', 'SampleRateShading', 'InterpolationFunction', 'DerivativeControl', 'DrawParameters',
  'MultiViewport', 'MultiView', 'DeviceGroup', 'ShaderLayer', 'ShaderViewportIndex', 'ShaderViewportIndexLayerEXT',
  'StencilExportEXT', 'FragmentBarycentricKHR', 'FragmentShadingRateKHR', 'DemoteToHelperInvocation',
  'TransformFeedback', 'FragmentShaderPixelInterlockEXT', 'FragmentShaderSampleInterlockEXT', 'ShaderClockKHR',
  'ComputeDerivativeGroupQuadsKHR', 'ComputeDerivativeGroupLinearKHR', 'SampleMaskPostDepthCoverage',
  'FragmentFullyCoveredEXT',
  ...(Object.keys(rayExtensions) as (keyof typeof rayExtensions)[]), 'RayTraversalPrimitiveCullingKHR',
  // Numbers.
  'Float16', 'Float64', 'Int8', 'Int16', 'Int64', 'StorageBuffer16BitAccess', 'UniformAndStorageBuffer16BitAccess',
  'StoragePushConstant16', 'StorageInputOutput16', 'StorageBuffer8BitAccess', 'UniformAndStorageBuffer8BitAccess',
  'StoragePushConstant8', 'DenormPreserve', 'SignedZeroInfNanPreserve', 'RoundingModeRTE', 'FloatControls2',
  'DenormFlushToZero', 'RoundingModeRTZ',
  'DotProduct', 'DotProductInputAll', 'DotProductInput4x8Bit', 'DotProductInput4x8BitPacked', 'ExpectAssumeKHR',
  'BFloat16TypeKHR', 'BFloat16DotProductKHR', 'Float8EXT',
  // Memory.
  'AtomicStorage', 'AtomicStorageOps', 'Int64Atomics', 'AtomicFloat32AddEXT', 'AtomicFloat64AddEXT',
  'AtomicFloat32MinMaxEXT', 'AtomicFloat64MinMaxEXT', 'PhysicalStorageBufferAddresses', 'VulkanMemoryModel',
  'VulkanMemoryModelDeviceScope', 'RawAccessChainsNV', 'VariablePointers', 'VariablePointersStorageBuffer',
  'WorkgroupMemoryExplicitLayoutKHR', 'WorkgroupMemoryExplicitLayout8BitAccessKHR',
  'WorkgroupMemoryExplicitLayout16BitAccessKHR',
  // Cooperative matrices.
  'CooperativeMatrixKHR', 'CooperativeMatrixNV', 'BFloat16CooperativeMatrixKHR', 'Float8CooperativeMatrixEXT',
  'CooperativeMatrixReductionsNV', 'CooperativeMatrixConversionsNV', 'CooperativeMatrixPerElementOperationsNV',
  'CooperativeMatrixTensorAddressingNV', 'CooperativeMatrixBlockLoadsNV', 'TensorAddressingNV',
  // Images.
  'Sampled1D', 'Image1D', 'SampledRect', 'ImageRect', 'SampledBuffer', 'ImageBuffer', 'SampledCubeArray',
  'ImageCubeArray', 'ImageMSArray', 'StorageImageMultisample', 'InputAttachment', 'ImageQuery', 'ImageGatherExtended',
  'MinLod', 'SparseResidency', 'StorageImageExtendedFormats', 'StorageImageReadWithoutFormat',
  'StorageImageWriteWithoutFormat', 'ImageReadWriteLodAMD', 'Int64ImageEXT',
  // Descriptor indexing.
  'ShaderNonUniform', 'RuntimeDescriptorArray', 'UniformBufferArrayDynamicIndexing', 'SampledImageArrayDynamicIndexing',
  'StorageBufferArrayDynamicIndexing', 'StorageImageArrayDynamicIndexing', 'InputAttachmentArrayDynamicIndexing',
  'UniformTexelBufferArrayDynamicIndexing', 'StorageTexelBufferArrayDynamicIndexing',
  'UniformBufferArrayNonUniformIndexing', 'SampledImageArrayNonUniformIndexing', 'StorageBufferArrayNonUniformIndexing',
  'StorageImageArrayNonUniformIndexing', 'InputAttachmentArrayNonUniformIndexing',
  'UniformTexelBufferArrayNonUniformIndexing', 'StorageTexelBufferArrayNonUniformIndexing',
  // Subgroups.
  'GroupNonUniform', 'GroupNonUniformVote', 'GroupNonUniformArithmetic', 'GroupNonUniformBallot',
  'GroupNonUniformShuffle', 'GroupNonUniformShuffleRelative', 'GroupNonUniformClustered', 'GroupNonUniformQuad',
  'GroupNonUniformRotateKHR', 'SubgroupBallotKHR', 'SubgroupVoteKHR',
]);
