import type { BitSize, NumberClass } from '@tepui/core';

/** Built-ins that pass between stages, or to and from fixed function: variables of mode `input` or `output`. */
// prettier-ignore
export const interfaceBuiltins = [
  'position', 'point_size', 'clip_distance', 'cull_distance', 'layer', 'viewport_index',
  'primitive_id', 'primitive_shading_rate', 'tess_level_outer', 'tess_level_inner',
  'frag_depth', 'frag_stencil_ref', 'sample_mask',
  // The compatibility profile. `frag_color` goes to every colour target; `gl_FragData` is a plain output array.
  'frag_color', 'clip_vertex', 'front_color', 'back_color', 'front_secondary_color', 'back_secondary_color',
  'tex_coord', 'fog_frag_coord',
  // A fragment shader's `gl_Color` and `gl_SecondaryColor`: the front or the back one.
  'color', 'secondary_color',
] as const;

type Shape = readonly [components: number, bitSize: BitSize, divergence: 'uniform' | 'divergent', type: NumberClass];

/** Built-ins that the system supplies: variables of mode `system-value`, and then the intrinsics `load_NAME`. */
export const systemValueShapes = {
  /** Includes the first vertex, as `gl_VertexID` and `gl_VertexIndex` both do. */
  vertex_id: [1, 32, 'divergent', 'int'],
  /** OpenGL's, counted from 0; `instance_index` is Vulkan's, counted from `base_instance`. */
  instance_id: [1, 32, 'divergent', 'int'],
  instance_index: [1, 32, 'divergent', 'int'],
  base_vertex: [1, 32, 'uniform', 'int'],
  base_instance: [1, 32, 'uniform', 'int'],
  draw_id: [1, 32, 'uniform', 'int'],
  view_index: [1, 32, 'uniform', 'int'],
  device_index: [1, 32, 'uniform', 'int'],
  /** In tessellation and geometry shaders. In a fragment shader it is an input. */
  primitive_id: [1, 32, 'divergent', 'int'],
  invocation_id: [1, 32, 'divergent', 'int'],
  patch_vertices_in: [1, 32, 'uniform', 'int'],
  tess_coord: [3, 32, 'divergent', 'float'],
  frag_coord: [4, 32, 'divergent', 'float'],
  point_coord: [2, 32, 'divergent', 'float'],
  front_facing: [1, 1, 'divergent', 'bool'],
  helper_invocation: [1, 1, 'divergent', 'bool'],
  sample_id: [1, 32, 'divergent', 'int'],
  sample_position: [2, 32, 'divergent', 'float'],
  /** The variable is an array of one. */
  sample_mask_in: [1, 32, 'divergent', 'int'],
  bary_coord: [3, 32, 'divergent', 'float'],
  bary_coord_noperspective: [3, 32, 'divergent', 'float'],
  shading_rate: [1, 32, 'divergent', 'int'],
  num_workgroups: [3, 32, 'uniform', 'uint'],
  workgroup_size: [3, 32, 'uniform', 'uint'],
  workgroup_id: [3, 32, 'uniform', 'uint'],
  local_invocation_id: [3, 32, 'divergent', 'uint'],
  local_invocation_index: [1, 32, 'divergent', 'uint'],
  global_invocation_id: [3, 32, 'divergent', 'uint'],
  num_subgroups: [1, 32, 'uniform', 'uint'],
  subgroup_id: [1, 32, 'uniform', 'uint'],
  subgroup_size: [1, 32, 'uniform', 'uint'],
  subgroup_invocation: [1, 32, 'divergent', 'uint'],
  /** The variables of `GL_ARB_shader_ballot` are 64-bit scalars, taken from the first two components. */
  subgroup_eq_mask: [4, 32, 'divergent', 'uint'],
  subgroup_ge_mask: [4, 32, 'divergent', 'uint'],
  subgroup_gt_mask: [4, 32, 'divergent', 'uint'],
  subgroup_le_mask: [4, 32, 'divergent', 'uint'],
  subgroup_lt_mask: [4, 32, 'divergent', 'uint'],
} as const satisfies Record<string, Shape>;

/** A built-in that the hardware supplies, and no earlier stage. */
export type SystemValue = keyof typeof systemValueShapes;
/** The name of a built-in variable. */
export type Builtin = (typeof interfaceBuiltins)[number] | SystemValue;
