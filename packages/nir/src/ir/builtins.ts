import type { BitSize } from '@tepui/core';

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

type Shape = readonly [components: number, bitSize: BitSize, divergence: 'uniform' | 'divergent'];

/** Built-ins that the system supplies: variables of mode `system-value`, and then the intrinsics `load_NAME`. */
export const systemValueShapes = {
  /** Includes the first vertex, as `gl_VertexID` and `gl_VertexIndex` both do. */
  vertex_id: [1, 32, 'divergent'],
  /** OpenGL's, counted from 0; `instance_index` is Vulkan's, counted from `base_instance`. */
  instance_id: [1, 32, 'divergent'],
  instance_index: [1, 32, 'divergent'],
  base_vertex: [1, 32, 'uniform'],
  base_instance: [1, 32, 'uniform'],
  draw_id: [1, 32, 'uniform'],
  view_index: [1, 32, 'uniform'],
  device_index: [1, 32, 'uniform'],
  /** In tessellation and geometry shaders. In a fragment shader it is an input. */
  primitive_id: [1, 32, 'divergent'],
  invocation_id: [1, 32, 'divergent'],
  patch_vertices_in: [1, 32, 'uniform'],
  tess_coord: [3, 32, 'divergent'],
  frag_coord: [4, 32, 'divergent'],
  point_coord: [2, 32, 'divergent'],
  front_facing: [1, 1, 'divergent'],
  helper_invocation: [1, 1, 'divergent'],
  sample_id: [1, 32, 'divergent'],
  sample_position: [2, 32, 'divergent'],
  /** The variable is an array of one. */
  sample_mask_in: [1, 32, 'divergent'],
  bary_coord: [3, 32, 'divergent'],
  bary_coord_noperspective: [3, 32, 'divergent'],
  shading_rate: [1, 32, 'divergent'],
  num_workgroups: [3, 32, 'uniform'],
  workgroup_size: [3, 32, 'uniform'],
  workgroup_id: [3, 32, 'uniform'],
  local_invocation_id: [3, 32, 'divergent'],
  local_invocation_index: [1, 32, 'divergent'],
  global_invocation_id: [3, 32, 'divergent'],
  num_subgroups: [1, 32, 'uniform'],
  subgroup_id: [1, 32, 'uniform'],
  subgroup_size: [1, 32, 'uniform'],
  subgroup_invocation: [1, 32, 'divergent'],
  /** The variables of `GL_ARB_shader_ballot` are 64-bit scalars, taken from the first two components. */
  subgroup_eq_mask: [4, 32, 'divergent'],
  subgroup_ge_mask: [4, 32, 'divergent'],
  subgroup_gt_mask: [4, 32, 'divergent'],
  subgroup_le_mask: [4, 32, 'divergent'],
  subgroup_lt_mask: [4, 32, 'divergent'],
} as const satisfies Record<string, Shape>;

/** A built-in that the hardware supplies, and no earlier stage. */
export type SystemValue = keyof typeof systemValueShapes;
/** The name of a built-in variable. */
export type Builtin = (typeof interfaceBuiltins)[number] | SystemValue;
