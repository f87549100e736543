import { gate, type Gate } from './gate.js';

/** The extensions that we implement, without `GL_`, by where they may be enabled. */
// prettier-ignore
const offered: Readonly<Record<string, string>> = {
  '110': `
    AMD_conservative_depth AMD_gpu_shader_half_float AMD_gpu_shader_int16 AMD_gpu_shader_int64
    AMD_shader_stencil_export AMD_shader_trinary_minmax AMD_texture_texture4 AMD_vertex_shader_layer
    AMD_vertex_shader_viewport_index ARB_ES3_1_compatibility ARB_arrays_of_arrays ARB_compute_shader
    ARB_conservative_depth ARB_cull_distance ARB_derivative_control ARB_draw_buffers ARB_draw_instanced
    ARB_enhanced_layouts ARB_explicit_attrib_location ARB_explicit_uniform_location ARB_fragment_coord_conventions
    ARB_fragment_layer_viewport ARB_gpu_shader5 ARB_gpu_shader_fp64 ARB_gpu_shader_int64
    ARB_sample_shading ARB_separate_shader_objects ARB_shader_atomic_counter_ops ARB_shader_atomic_counters
    ARB_shader_ballot ARB_shader_bit_encoding ARB_shader_draw_parameters ARB_shader_group_vote
    ARB_shader_image_load_store ARB_shader_image_size ARB_shader_precision ARB_shader_stencil_export
    ARB_shader_storage_buffer_object ARB_shader_subroutine ARB_shader_texture_image_samples ARB_shader_texture_lod
    ARB_shader_viewport_layer_array ARB_shading_language_420pack ARB_shading_language_include
    ARB_shading_language_packing ARB_sparse_texture2 ARB_sparse_texture_clamp ARB_tessellation_shader
    ARB_texture_cube_map_array ARB_texture_gather ARB_texture_multisample ARB_texture_query_levels
    ARB_texture_query_lod ARB_texture_rectangle ARB_uniform_buffer_object ARB_vertex_attrib_64bit ARB_viewport_array
    EXT_draw_instanced EXT_gpu_shader4 EXT_shader_image_load_formatted EXT_texture_array`,
  '110 opengl': 'ARB_compatibility',
  '110 es100': `
    EXT_shader_integer_mix GOOGLE_cpp_style_line_directive GOOGLE_include_directive KHR_blend_equation_advanced`,
  '130 es300': 'EXT_demote_to_helper_invocation EXT_terminate_invocation EXT_texture_shadow_lod',
  '140 es310': `
    EXT_control_flow_attributes EXT_shader_16bit_storage EXT_shader_8bit_storage EXT_shader_atomic_float
    EXT_shader_atomic_float2 EXT_shader_atomic_int64
    EXT_shader_explicit_arithmetic_types EXT_shader_explicit_arithmetic_types_float16
    EXT_shader_explicit_arithmetic_types_float32 EXT_shader_explicit_arithmetic_types_float64
    EXT_shader_explicit_arithmetic_types_int16 EXT_shader_explicit_arithmetic_types_int32
    EXT_shader_explicit_arithmetic_types_int64 EXT_shader_explicit_arithmetic_types_int8
    EXT_shader_subgroup_extended_types_float16 EXT_shader_subgroup_extended_types_int16
    EXT_shader_subgroup_extended_types_int64 EXT_shader_subgroup_extended_types_int8 KHR_shader_subgroup_arithmetic
    KHR_shader_subgroup_ballot KHR_shader_subgroup_basic KHR_shader_subgroup_clustered KHR_shader_subgroup_quad
    KHR_shader_subgroup_rotate KHR_shader_subgroup_shuffle KHR_shader_subgroup_shuffle_relative
    KHR_shader_subgroup_vote`,
  '140 es310 vulkan': `
    EXT_buffer_reference EXT_buffer_reference_uvec2 EXT_debug_printf EXT_device_group EXT_fragment_shader_barycentric
    EXT_fragment_shading_rate EXT_multiview EXT_nonuniform_qualifier EXT_samplerless_texture_functions
    EXT_scalar_block_layout KHR_vulkan_glsl EXT_buffer_reference2 EXT_integer_dot_product EXT_null_initializer
    KHR_memory_scope_semantics ARB_fragment_shader_interlock ARB_shader_clock EXT_shader_realtime_clock
    KHR_compute_shader_derivatives NV_compute_shader_derivatives EXT_maximal_reconvergence
    EXT_shared_memory_block EXT_subgroup_uniform_control_flow
    EXT_bfloat16 EXT_float_e5m2 EXT_float_e4m3 KHR_cooperative_matrix NV_cooperative_matrix NV_cooperative_matrix2
    NV_integer_cooperative_matrix`,
  '450 es320 vulkan': 'EXT_mesh_shader',
  '460 vulkan': `
    EXT_ray_query EXT_ray_tracing EXT_ray_cull_mask EXT_ray_tracing_position_fetch NV_cluster_acceleration_structure
    NV_linear_swept_spheres NV_ray_tracing_motion_blur EXT_ray_flags_primitive_culling EXT_opacity_micromap`,
  '140 es300 vulkan': `
    AMD_gcn_shader AMD_shader_ballot AMD_shader_early_and_late_fragment_tests AMD_shader_explicit_vertex_parameter
    AMD_shader_fragment_mask AMD_shader_image_load_store_lod AMD_texture_gather_bias_lod ARB_post_depth_coverage
    ARM_shader_core_builtins EXT_control_flow_attributes2 EXT_expect_assume EXT_fragment_invocation_density
    EXT_nontemporal_keyword EXT_post_depth_coverage EXT_shader_image_int64 EXT_shader_quad_control EXT_shader_tile_image
    EXT_spirv_intrinsics EXT_texture_offset_non_const NV_conservative_raster_underestimation NV_fragment_shader_barycentric
    NV_sample_mask_override_coverage NV_shader_atomic_fp16_vector NV_shader_sm_builtins NV_shader_subgroup_partitioned
    NV_shading_rate_image NV_stereo_view_rendering NV_viewport_array2 NVX_multiview_per_view_attributes
    ARM_tensors ARM_tensors_bfloat16 ARM_tensors_float_e4m3 ARM_tensors_float_e5m2 NV_geometry_shader_passthrough
    OVR_multiview OVR_multiview2 QCOM_image_processing QCOM_image_processing2 QCOM_tile_shading`,
  'es100': `
    EXT_blend_func_extended EXT_draw_buffers EXT_frag_depth EXT_separate_shader_objects EXT_shader_texture_lod
    EXT_shader_non_constant_global_initializers EXT_shadow_samplers OES_standard_derivatives OES_texture_3D`,
  'es300': `
    EXT_clip_cull_distance EXT_conservative_depth EXT_texture_query_lod NV_shader_noperspective_interpolation
    OES_sample_variables OES_shader_multisample_interpolation`,
  'es310': `
    EXT_geometry_point_size EXT_geometry_shader EXT_gpu_shader5 EXT_shader_implicit_conversions EXT_shader_io_blocks
    EXT_tessellation_point_size EXT_tessellation_shader EXT_texture_buffer EXT_texture_cube_map_array NV_image_formats
    OES_geometry_point_size OES_geometry_shader OES_gpu_shader5 OES_shader_image_atomic OES_shader_io_blocks
    OES_tessellation_point_size OES_tessellation_shader OES_texture_buffer OES_texture_cube_map_array
    OES_texture_storage_multisample_2d_array OES_viewport_array EXT_primitive_bounding_box OES_primitive_bounding_box`,
};

let table: ReadonlyMap<string, Gate> | undefined;

function gates(): ReadonlyMap<string, Gate> {
  return (table ??= new Map(
    Object.entries(offered).flatMap(([where, names]) =>
      (names.match(/\w+/g) ?? []).map((name) => [`GL_${name}`, gate(where)] as const),
    ),
  ));
}

/** With `GL_`. */
export function extensionNames(): Iterable<string> {
  return gates().keys();
}

/** Where an extension may be enabled, if we implement it and the driver offers it. Names have `GL_`. */
export function extensionGate(name: string, offeredByDriver: readonly string[] | undefined): Gate | undefined {
  return offeredByDriver && !offeredByDriver.includes(name) ? undefined : gates().get(name);
}

const explicitTypes = ['int8', 'int16', 'int32', 'int64', 'float16', 'float32', 'float64'];

/** What enabling one extension also enables. Tables name only the `OES_` one of a pair of twins. */
const implications: readonly (readonly [RegExp, readonly string[]])[] = [
  [/^KHR_shader_subgroup_/, ['KHR_shader_subgroup_basic']],
  [
    /^EXT_shader_explicit_arithmetic_types$/,
    explicitTypes.map((type) => `EXT_shader_explicit_arithmetic_types_${type}`),
  ],
  [/^(EXT|OES)_(geometry|tessellation)_shader$/, ['OES_shader_io_blocks']],
  [/^EXT_buffer_reference(2|_uvec2)$/, ['EXT_buffer_reference']],
  [/^EXT_shader_subgroup_extended_types(_\w+)/, ['EXT_shader_explicit_arithmetic_types$1']],
  [/^NV_compute_shader_derivatives$/, ['KHR_compute_shader_derivatives']],
  [/^NV_shader_subgroup_partitioned$/, ['KHR_shader_subgroup_basic']],
  [/^EXT_shader_quad_control$/, ['KHR_shader_subgroup_basic']],
  [/^EXT_control_flow_attributes2$/, ['EXT_control_flow_attributes']],
  [/^NV_cooperative_matrix2$/, ['KHR_cooperative_matrix']],
  [/^AMD_conservative_depth$/, ['ARB_conservative_depth']],
  [/^AMD_gpu_shader_int64$/, ['ARB_gpu_shader_int64']],
  [/^EXT_draw_instanced$/, ['ARB_draw_instanced']],
];

const impliedByName = new Map<string, readonly string[]>();

/** One of our extensions, with its twin and all that it implies. Names have no `GL_`. */
export function withImplied(name: string): readonly string[] {
  let all = impliedByName.get(name);
  if (!all) impliedByName.set(name, (all = findImplied(name)));
  return all;
}

function findImplied(name: string): string[] {
  const twin = name.replace(/^EXT_/, 'OES_');
  const implied = implications.flatMap(([pattern, names]) => {
    const match = pattern.exec(name);
    return match ? names.map((other) => other.replace('$1', match[1])) : [];
  });
  return [name, ...(gates().has(`GL_${twin}`) ? [twin] : []), ...implied];
}
