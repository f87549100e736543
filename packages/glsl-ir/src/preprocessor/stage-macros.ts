import type { Stage } from '@tepui/core';

/** The macros that `GL_EXT_spirv_intrinsics` adds, whether or not a source enables it. */
export const stageMacros: Readonly<Record<Stage, string>> = {
  vertex: 'GL_VERTEX_SHADER',
  'tess-control': 'GL_TESSELLATION_CONTROL_SHADER',
  'tess-eval': 'GL_TESSELLATION_EVALUATION_SHADER',
  geometry: 'GL_GEOMETRY_SHADER',
  fragment: 'GL_FRAGMENT_SHADER',
  compute: 'GL_COMPUTE_SHADER',
  task: 'GL_TASK_SHADER_NV',
  mesh: 'GL_MESH_SHADER_NV',
  'ray-generation': 'GL_RAY_GENERATION_SHADER_EXT',
  intersection: 'GL_INTERSECTION_SHADER_EXT',
  'any-hit': 'GL_ANY_HIT_SHADER_EXT',
  'closest-hit': 'GL_CLOSEST_HIT_SHADER_EXT',
  miss: 'GL_MISS_SHADER_EXT',
  callable: 'GL_CALLABLE_SHADER_EXT',
};
