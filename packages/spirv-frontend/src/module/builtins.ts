/** Built-in variables. */
import { isNumeric, withoutArrays, type Stage, type Type } from '@tepui/core';
import { isRayStage } from '@tepui/core/unstable';
import type { Builtin, SystemValue, Variable } from '@tepui/nir';
import { systemValueShapes } from '@tepui/nir/unstable';
import { enumName, type Enumerant } from '@tepui/spirv';
import { rayBuiltins } from '@tepui/spirv/unstable';
import type { Source } from './source.js';

// prettier-ignore
const builtins: Readonly<Partial<Record<Enumerant<'BuiltIn'>, Builtin>>> = {
  Position: 'position', PointSize: 'point_size', ClipDistance: 'clip_distance', CullDistance: 'cull_distance',
  Layer: 'layer', ViewportIndex: 'viewport_index', PrimitiveId: 'primitive_id',
  PrimitiveShadingRateKHR: 'primitive_shading_rate', TessLevelOuter: 'tess_level_outer',
  TessLevelInner: 'tess_level_inner', FragDepth: 'frag_depth', FragStencilRefEXT: 'frag_stencil_ref',
  SampleMask: 'sample_mask',

  VertexId: 'vertex_id', VertexIndex: 'vertex_id', InstanceId: 'instance_id', InstanceIndex: 'instance_index',
  BaseVertex: 'base_vertex', BaseInstance: 'base_instance', DrawIndex: 'draw_id', ViewIndex: 'view_index',
  DeviceIndex: 'device_index', InvocationId: 'invocation_id', PatchVertices: 'patch_vertices_in',
  TessCoord: 'tess_coord', FragCoord: 'frag_coord', PointCoord: 'point_coord', FrontFacing: 'front_facing',
  FullyCoveredEXT: 'fully_covered',
  HelperInvocation: 'helper_invocation', SampleId: 'sample_id', SamplePosition: 'sample_position',
  BaryCoordKHR: 'bary_coord', BaryCoordNoPerspKHR: 'bary_coord_noperspective', ShadingRateKHR: 'shading_rate',
  NumWorkgroups: 'num_workgroups', WorkgroupSize: 'workgroup_size', WorkgroupId: 'workgroup_id',
  LocalInvocationId: 'local_invocation_id', LocalInvocationIndex: 'local_invocation_index',
  GlobalInvocationId: 'global_invocation_id', NumSubgroups: 'num_subgroups', SubgroupId: 'subgroup_id',
  SubgroupSize: 'subgroup_size', SubgroupLocalInvocationId: 'subgroup_invocation',
  SubgroupEqMask: 'subgroup_eq_mask', SubgroupGeMask: 'subgroup_ge_mask', SubgroupGtMask: 'subgroup_gt_mask',
  SubgroupLeMask: 'subgroup_le_mask', SubgroupLtMask: 'subgroup_lt_mask',
  PrimitivePointIndicesEXT: 'primitive_indices', PrimitiveLineIndicesEXT: 'primitive_indices',
  PrimitiveTriangleIndicesEXT: 'primitive_indices', CullPrimitiveEXT: 'cull_primitive',
};

const perVertexBuiltins: readonly Builtin[] = ['position', 'point_size', 'clip_distance', 'cull_distance'];

/** Makes it a built-in that NIR has no name for, if it is one. */
export function makeVerbatimBuiltin(variable: Variable, value: number): boolean {
  const name = enumName('BuiltIn', value);
  if (name && builtins[name]) return false;
  variable.builtin = 'spirv';
  variable.location = undefined;
  variable.perVertex &&= variable.type.kind === 'array';
  variable.spirv = {
    decorations: [{ name: 'BuiltIn', literals: [name ?? value] }, ...(variable.spirv?.decorations ?? [])],
  };
  return true;
}

/** Makes an input or output the built-in numbered `value`. */
export function makeBuiltin(source: Source, variable: Variable, stage: Stage, value: number): void {
  const name = enumName('BuiltIn', value) ?? source.invalid(`unknown BuiltIn ${value}`);
  let builtin = rayBuiltin(name, stage) ?? builtins[name] ?? source.unsupported(`the built-in ${name}`);
  const isInput = variable.mode === 'input';
  if (builtin === 'sample_mask' && isInput) builtin = 'sample_mask_in';
  const passesBetweenStages = builtin === 'primitive_id' && (!isInput || stage === 'fragment');
  if (isSystemValue(builtin) && !passesBetweenStages) {
    source.check(isInput, `the built-in ${name} must be an input`);
    source.check(hasShapeOf(builtin, variable.type), `the built-in ${name} has the wrong type`);
    variable.mode = 'system-value';
  }
  variable.builtin = builtin;
  variable.location = undefined;
  variable.patch = builtin.startsWith('tess_level');
  if (stage === 'mesh' && !isInput) variable.perPrimitive = !perVertexBuiltins.includes(builtin);
  else variable.perVertex &&= perVertexBuiltins.includes(builtin);
}

function rayBuiltin(name: Enumerant<'BuiltIn'>, stage: Stage): Builtin | undefined {
  if (!isRayStage(stage)) return undefined;
  return (Object.keys(rayBuiltins) as (keyof typeof rayBuiltins)[]).find((key) => rayBuiltins[key][0] === name);
}

function isSystemValue(builtin: Builtin): builtin is SystemValue {
  return builtin in systemValueShapes;
}

function hasShapeOf(builtin: SystemValue, type: Type): boolean {
  const value = builtin === 'sample_mask_in' ? withoutArrays(type) : type;
  const [components, bitSize] = systemValueShapes[builtin];
  return isNumeric(value) && value.columns === 1 && value.rows === components && value.bitSize === bitSize;
}
