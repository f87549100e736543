import { type BitSize, type NumberClass, type Stage } from '@tepui/core';
import { isRayStage } from '@tepui/core/unstable';

/** Built-ins that pass between stages, or to and from fixed function: variables of mode `input` or `output`. */
// prettier-ignore
export const interfaceBuiltins = [
  'position', 'point_size', 'clip_distance', 'cull_distance', 'layer', 'viewport_index',
  'primitive_id', 'primitive_shading_rate', 'tess_level_outer', 'tess_level_inner',
  'frag_depth', 'frag_stencil_ref', 'sample_mask',
  // A mesh shader's: the vertices that make each primitive, and whether it is dropped.
  'primitive_indices', 'cull_primitive',
  // What the ray stages are given that is wider than a vector, and so cannot be a system value.
  'object_to_world', 'world_to_object', 'hit_triangle_positions', 'hit_lss_positions', 'hit_lss_radii',
  // The compatibility profile. `frag_color` goes to every colour target; `gl_FragData` is a plain output array.
  'frag_color', 'clip_vertex', 'front_color', 'back_color', 'front_secondary_color', 'back_secondary_color',
  'tex_coord', 'fog_frag_coord',
  // A fragment shader's `gl_Color` and `gl_SecondaryColor`: the front or the back one.
  'color', 'secondary_color',
  // Any other, which the variable's verbatim decorations name.
  'spirv',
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
  /** In tessellation, geometry and ray stages. In a fragment shader it is an input. */
  primitive_id: [1, 32, 'divergent', 'int'],
  invocation_id: [1, 32, 'divergent', 'int'],
  patch_vertices_in: [1, 32, 'uniform', 'int'],
  tess_coord: [3, 32, 'divergent', 'float'],
  frag_coord: [4, 32, 'divergent', 'float'],
  point_coord: [2, 32, 'divergent', 'float'],
  front_facing: [1, 1, 'divergent', 'bool'],
  /** Whether rasterization is conservative, and the primitive covers the whole pixel. */
  fully_covered: [1, 1, 'divergent', 'bool'],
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

  launch_id: [3, 32, 'divergent', 'uint'],
  launch_size: [3, 32, 'uniform', 'uint'],
  world_ray_origin: [3, 32, 'divergent', 'float'],
  world_ray_direction: [3, 32, 'divergent', 'float'],
  object_ray_origin: [3, 32, 'divergent', 'float'],
  object_ray_direction: [3, 32, 'divergent', 'float'],
  ray_t_min: [1, 32, 'divergent', 'float'],
  /** In an intersection shader, `report_intersection` may change it. */
  ray_t_max: [1, 32, 'divergent', 'float'],
  ray_flags: [1, 32, 'divergent', 'uint'],
  ray_cull_mask: [1, 32, 'divergent', 'uint'],
  /** For motion blur. */
  ray_time: [1, 32, 'divergent', 'float'],
  hit_kind: [1, 32, 'divergent', 'uint'],
  hit_instance_id: [1, 32, 'divergent', 'int'],
  hit_instance_custom_index: [1, 32, 'divergent', 'int'],
  hit_geometry_index: [1, 32, 'divergent', 'int'],
  hit_cluster_id: [1, 32, 'divergent', 'int'],
  hit_is_sphere: [1, 1, 'divergent', 'bool'],
  /** Whether it is a linear swept sphere. */
  hit_is_lss: [1, 1, 'divergent', 'bool'],
  hit_sphere_position: [3, 32, 'divergent', 'float'],
  hit_sphere_radius: [1, 32, 'divergent', 'float'],
} as const satisfies Record<string, Shape>;

/** A built-in that the hardware supplies, and no earlier stage. */
export type SystemValue = keyof typeof systemValueShapes;
/** The name of a built-in variable. */
export type Builtin = (typeof interfaceBuiltins)[number] | SystemValue;

/** Whether a built-in may change while a shader runs. A ray stage that starts another may resume in a new subgroup. */
export function isVolatileIn(stage: Stage, builtin: Builtin | undefined): boolean {
  if (builtin === 'ray_t_max') return stage === 'intersection';
  return isRayStage(stage) && stage !== 'any-hit' && builtin?.startsWith('subgroup_') === true;
}
