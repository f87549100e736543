import { gate, type Gate } from './gate.js';

export interface Feature extends Gate {
  /** The subject of a sentence that refuses it. */
  readonly description: string;
}

function feature(description: string, where: string): Feature {
  return { ...gate(where), description };
}

const pack420 = 'ARB_shading_language_420pack';
const explicit = 'EXT_shader_explicit_arithmetic_types';

/**
 * The rules of the language that differ by version. Keywords, layout qualifiers and built-ins have their own tables.
 */
// prettier-ignore
export const features = {
  computeStage: feature('a compute shader', '430 es310 ARB_compute_shader'),
  meshStage: feature('a task or mesh shader', '450 es320 vulkan'),
  rayStage: feature('a ray tracing shader', '460 vulkan'),
  geometryStage: feature('a geometry shader', '150 es320 OES_geometry_shader'),
  tessellationStage: feature('a tessellation shader', '400 es320 ARB_tessellation_shader OES_tessellation_shader'),

  floatSuffix: feature("the suffix 'f'", '120 es300'),
  integerOperators: feature('this operator', '130 es300 EXT_gpu_shader4'),
  scalarSwizzle: feature('a swizzle of a scalar', `420 ${pack420}`),
  vectorLength: feature("'length()' of a vector or matrix", `420 es310 ${pack420}`),
  matrixFromMatrix: feature('constructing a matrix from a matrix', '120 es100'),
  initializerLists: feature('an initialiser list', `420 ${pack420}`),
  nullInitializers: feature('an empty initialiser list', 'EXT_null_initializer'),
  referenceArithmetic: feature('arithmetic on a buffer reference', 'EXT_buffer_reference2'),
  nonConstantSequence: feature('a sequence that is never constant', '120 es300'),
  attributes: feature('an attribute', 'EXT_control_flow_attributes'),
  maximalReconvergence: feature("'maximally_reconverges'", 'EXT_maximal_reconvergence'),
  subgroupUniformFlow: feature("'subgroup_uniform_control_flow'", 'EXT_subgroup_uniform_control_flow'),

  implicitConversions: feature('an implicit conversion', '120 EXT_shader_implicit_conversions'),
  intToUint: feature("converting 'int' to 'uint' implicitly", '400 ARB_gpu_shader5 EXT_shader_implicit_conversions'),
  rankedOverloads: feature('ranking overloads', `400 ARB_gpu_shader5 EXT_shader_implicit_conversions ${explicit}_int8 ${explicit}_int16 ${explicit}_int64 ${explicit}_float16`),
  returnConversion: feature('converting a returned value implicitly', `420 ${pack420} EXT_shader_implicit_conversions`),
  explicitTypeConversions: feature('conversions of explicit types', `${explicit}_int8 ${explicit}_int16 ${explicit}_int32 ${explicit}_int64 ${explicit}_float16 ${explicit}_float32 ${explicit}_float64`),

  arrayValues: feature('using an array as a whole', '120 es300'),
  arrayTypes: feature('an array size on a type', '120 es100'),
  arrayLength: feature("'length()'", '120 es300'),
  linkTimeLength: feature("'length()' of an array with no size", '430 ARB_shader_storage_buffer_object'),
  arraysOfArrays: feature('an array of arrays', '430 es310 ARB_arrays_of_arrays'),
  implicitArraySize: feature('an array with no size', '110'),
  dynamicOpaqueIndex: feature('an index that is not constant into an array of samplers or blocks', '400 es320 ARB_gpu_shader5 OES_gpu_shader5'),
  dynamicGatherOffset: feature('a gather offset that is not constant', '400 es320 ARB_gpu_shader5 OES_gpu_shader5'),
  tensors: feature('a tensor', 'ARM_tensors'),
  bfloat16Tensors: feature('a tensor of this type', 'ARM_tensors_bfloat16'),
  e5m2Tensors: feature('a tensor of this type', 'ARM_tensors_float_e5m2'),
  e4m3Tensors: feature('a tensor of this type', 'ARM_tensors_float_e4m3'),
  dynamicTexelOffset: feature('an offset that is not constant', 'EXT_texture_offset_non_const'),
  swizzledInterpolant: feature('interpolating a swizzle', '440'),
  runtimeDescriptorArrays: feature('an array of resources with no size', 'EXT_nonuniform_qualifier'),

  emptyDeclaration: feature("a lone ';' outside a function", '460'),
  freeQualifierOrder: feature('this order of qualifiers', `420 es310 ${pack420}`),
  severalLayouts: feature("more than one 'layout' in a declaration", `420 es310 ${pack420}`),
  repeatedLayoutNames: feature('repeating a layout qualifier', `420 es300 ${pack420} ARB_enhanced_layouts`),
  layoutExpressions: feature('a layout value that is not a literal', '440 ARB_enhanced_layouts'),
  inOutGlobals: feature("'in' or 'out' on a global variable", '130 es300 ARB_explicit_attrib_location ARB_separate_shader_objects ARB_fragment_coord_conventions'),
  varyingOut: feature("'varying out'", 'frag EXT_gpu_shader4'),
  uniformInitializers: feature('an initialiser on a uniform', '120 opengl'),
  runtimeConst: feature("a 'const' variable whose initialiser is not constant", `420 ${pack420}`),
  runtimeGlobalInitializers: feature('a global variable whose initialiser is not constant', '110 EXT_shader_non_constant_global_initializers'),
  looseUniforms: feature('a uniform outside a block that is not opaque', 'opengl'),

  integerInterface: feature('an integer input or output', '130 es300 EXT_gpu_shader4'),
  structInterface: feature('a structure as an input or output', '150 es300'),
  arrayAttributes: feature('an array as a vertex input', '150'),
  doubleAttributes: feature('a 64-bit vertex input', '410 ARB_vertex_attrib_64bit ARB_gpu_shader_int64'),
  attributeLocations: feature('a location on a vertex input or a fragment output', '330 es300 ARB_explicit_attrib_location'),
  varyingLocations: feature('a location between stages', '410 es310 ARB_separate_shader_objects EXT_separate_shader_objects'),
  memberLocations: feature('a location on a member of a block', '440 es320 ARB_enhanced_layouts OES_shader_io_blocks'),
  uniformLocations: feature('a location on a uniform', '430 es310 ARB_explicit_uniform_location opengl'),
  memberOffsets: feature('an offset on a member of a block', '440 ARB_enhanced_layouts'),
  formatlessLoads: feature("an image that has no format and is not 'writeonly'", 'EXT_shader_image_load_formatted'),

  uniformBlocks: feature('a uniform block', '140 es300 ARB_uniform_buffer_object'),
  instanceNames: feature('an instance name on a block', '150 es300'),
  ioBlocks: feature('an input or output block', '150 es320 OES_shader_io_blocks'),
  sharedBlocks: feature('a shared block', 'EXT_shared_memory_block'),
  std430Uniforms: feature("'std430' on a uniform block", 'EXT_scalar_block_layout'),
  separateSamplers: feature('constructing a sampler', 'vulkan'),
} as const;
