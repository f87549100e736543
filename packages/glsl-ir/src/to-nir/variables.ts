import { Access, CompileError, locationCount, type Stage } from '@tepui/core';
import { isRayStage } from '@tepui/core/unstable';
import {
  createVariable,
  type Builtin,
  type SystemValue,
  type Variable as NirVariable,
  type VariableMode,
} from '@tepui/nir';
import { vendorBuiltin } from '../builtins/vendor-variables.js';
import { elementAt } from '../checker/types.js';
import { isVerbatimBuiltin } from '../checker/verbatim.js';
import type { Storage, Variable } from '../ir/index.js';
import { payloadKeywords } from '../language/payload-keywords.js';
import { isRelaxed } from './precision.js';

/** By name, less `gl_` and the suffix of an extension. */
const interfaceBuiltins: Partial<Record<string, Builtin>> = {
  Position: 'position',
  PointSize: 'point_size',
  ClipDistance: 'clip_distance',
  CullDistance: 'cull_distance',
  Layer: 'layer',
  ViewportIndex: 'viewport_index',
  PrimitiveID: 'primitive_id',
  PrimitiveShadingRate: 'primitive_shading_rate',
  TessLevelOuter: 'tess_level_outer',
  TessLevelInner: 'tess_level_inner',
  FragDepth: 'frag_depth',
  FragStencilRef: 'frag_stencil_ref',
  SampleMask: 'sample_mask',
  FragColor: 'frag_color',
  ClipVertex: 'clip_vertex',
  FrontColor: 'front_color',
  BackColor: 'back_color',
  FrontSecondaryColor: 'front_secondary_color',
  BackSecondaryColor: 'back_secondary_color',
  TexCoord: 'tex_coord',
  FogFragCoord: 'fog_frag_coord',
  Color: 'color',
  SecondaryColor: 'secondary_color',
  PrimitivePointIndices: 'primitive_indices',
  PrimitiveLineIndices: 'primitive_indices',
  PrimitiveTriangleIndices: 'primitive_indices',
  CullPrimitive: 'cull_primitive',
  ObjectToWorld: 'object_to_world',
  WorldToObject: 'world_to_object',
  HitTriangleVertexPositions: 'hit_triangle_positions',
  HitLSSPositions: 'hit_lss_positions',
  HitLSSRadii: 'hit_lss_radii',
};

/** Likewise, but in lower case, since the two subgroup extensions spell `SubGroup` and `Subgroup` differently. */
const systemValues: Partial<Record<string, SystemValue>> = {
  vertexid: 'vertex_id',
  vertexindex: 'vertex_id',
  instanceid: 'instance_id',
  instanceindex: 'instance_index',
  basevertex: 'base_vertex',
  baseinstance: 'base_instance',
  drawid: 'draw_id',
  viewindex: 'view_index',
  viewid_ovr: 'view_index',
  deviceindex: 'device_index',
  primitiveid: 'primitive_id',
  primitiveidin: 'primitive_id',
  invocationid: 'invocation_id',
  patchverticesin: 'patch_vertices_in',
  tesscoord: 'tess_coord',
  fragcoord: 'frag_coord',
  pointcoord: 'point_coord',
  frontfacing: 'front_facing',
  helperinvocation: 'helper_invocation',
  sampleid: 'sample_id',
  sampleposition: 'sample_position',
  samplemaskin: 'sample_mask_in',
  barycoord: 'bary_coord',
  barycoordnopersp: 'bary_coord_noperspective',
  shadingrate: 'shading_rate',
  numworkgroups: 'num_workgroups',
  workgroupsize: 'workgroup_size',
  workgroupid: 'workgroup_id',
  localinvocationid: 'local_invocation_id',
  localinvocationindex: 'local_invocation_index',
  globalinvocationid: 'global_invocation_id',
  numsubgroups: 'num_subgroups',
  subgroupid: 'subgroup_id',
  subgroupsize: 'subgroup_size',
  subgroupinvocation: 'subgroup_invocation',
  subgroupinvocationid: 'subgroup_invocation',
  subgroupeqmask: 'subgroup_eq_mask',
  subgroupgemask: 'subgroup_ge_mask',
  subgroupgtmask: 'subgroup_gt_mask',
  subgrouplemask: 'subgroup_le_mask',
  subgroupltmask: 'subgroup_lt_mask',
};

/** Those of the ray stages, where `gl_InstanceID` has a meaning of its own. */
// prettier-ignore
const raySystemValues: Partial<Record<string, SystemValue>> = {
  LaunchID: 'launch_id', LaunchSize: 'launch_size', WorldRayOrigin: 'world_ray_origin',
  WorldRayDirection: 'world_ray_direction', ObjectRayOrigin: 'object_ray_origin',
  ObjectRayDirection: 'object_ray_direction', RayTmin: 'ray_t_min', RayTmax: 'ray_t_max', HitT: 'ray_t_max',
  IncomingRayFlags: 'ray_flags', CullMask: 'ray_cull_mask', CurrentRayTime: 'ray_time', HitKind: 'hit_kind',
  InstanceID: 'hit_instance_id', InstanceCustomIndex: 'hit_instance_custom_index', GeometryIndex: 'hit_geometry_index',
  ClusterID: 'hit_cluster_id', HitIsSphere: 'hit_is_sphere', HitIsLSS: 'hit_is_lss',
  HitSpherePosition: 'hit_sphere_position', HitSphereRadius: 'hit_sphere_radius',
};

const modes: Partial<Record<Storage, VariableMode>> = {
  in: 'input',
  out: 'output',
  uniform: 'uniform',
  buffer: 'ssbo',
  'push-constant': 'push-constant',
  shared: 'shared',
  'shader-record': 'shader-record',
  ...Object.fromEntries([...payloadKeywords.values()].map((mode) => [mode, mode])),
};

export function translateVariable(variable: Variable, mode: VariableMode): NirVariable {
  const translated = createVariable(variable.name, variable.type, mode);
  translated.mediump = isRelaxed(variable.precision);
  translated.access = variable.access & ~Access.nonUniform;
  translated.format = variable.layout.format;
  translated.spirv = variable.layout.spirv;
  return translated;
}

export function translateGlobal(variable: Variable, stage: Stage): NirVariable {
  const { storage, layout, block } = variable;
  const translated = translateVariable(
    variable,
    storage === 'uniform' && block ? 'ubo' : (modes[storage] ?? 'private'),
  );
  translated.location = layout.location;
  translated.component = layout.component ?? 0;
  translated.index = layout.index ?? layout.inputAttachmentIndex ?? 0;
  translated.set = layout.set;
  translated.binding = layout.binding;
  translated.offset = layout.offset;
  translated.initializer = variable.value;
  translated.sharedBlock = storage === 'shared' && block !== undefined;
  if (storage === 'in' || storage === 'out') describeInterface(translated, variable);
  if (variable.builtin) identifyBuiltin(translated, variable, stage);
  else if (layout.spirv && isVerbatimBuiltin(variable)) translated.builtin = 'spirv';
  return translated;
}

function describeInterface(translated: NirVariable, variable: Variable): void {
  const { interpolation, block, layout } = variable;
  translated.interpolation = interpolation === 'pervertex' ? 'explicit' : (interpolation ?? 'default');
  translated.sampling = variable.sampling ?? 'center';
  translated.patch = variable.patch;
  translated.perVertex = variable.perVertex;
  translated.perPrimitive = variable.perPrimitive;
  translated.invariant = variable.invariant;
  translated.stream = layout.stream ?? 0;
  translated.xfbBuffer = layout.xfbBuffer ?? 0;
  translated.xfbOffset = layout.xfbOffset;
  translated.blockDimensions = block ? Math.max(block.rank - Number(variable.perVertex), 0) : 0;
  if (!block || translated.blockDimensions === 0 || layout.location === undefined) return;
  translated.blockStride = block.members.reduce((sum, { type }) => sum + locationCount(elementAt(type, block.rank)), 0);
}

/** What the tables say of a built-in variable's name. */
function lookUpBuiltin(fullName: string) {
  const name = fullName.slice('gl_'.length).replace(/(?:ARB|EXT|OES|NV|AMD)$/, '');
  return {
    name,
    vendor: vendorBuiltin(fullName),
    inRayStages: raySystemValues[name],
    elsewhere: systemValues[name.toLowerCase()],
    onInterface: interfaceBuiltins[name],
  };
}

const builtinsByName = new Map<string, ReturnType<typeof lookUpBuiltin>>();

/**
 * What stays unmarked is ordinary: the compatibility profile's vertex attributes, `gl_FragData`, uniform state, and
 * `gl_BoundingBox`, a hint that no target takes.
 */
function identifyBuiltin(translated: NirVariable, variable: Variable, stage: Stage): void {
  let known = builtinsByName.get(variable.name);
  if (!known) builtinsByName.set(variable.name, (known = lookUpBuiltin(variable.name)));
  const { name, vendor, inRayStages, elsewhere, onInterface } = known;
  if (name === 'BoundingBox') return;
  if (vendor) {
    translated.builtin = 'spirv';
    translated.spirv = { decorations: [{ name: 'BuiltIn', literals: [vendor.builtIn] }] };
    return;
  }
  const isVarying = name === 'PrimitiveID' && (stage === 'fragment' || variable.storage === 'out');
  const ofRays = isRayStage(stage) ? inRayStages : undefined;
  const systemValue = isVarying ? undefined : (ofRays ?? elsewhere);
  if (systemValue) {
    translated.mode = 'system-value';
    translated.builtin = systemValue;
    translated.interpolation = 'default';
    translated.patch = false;
  } else if (name === 'FragData' || name === 'SecondaryFragData' || name === 'SecondaryFragColor') {
    Object.assign(translated, { location: 0, index: Number(name !== 'FragData') });
  } else if (variable.storage === 'out' || (variable.storage === 'in' && stage !== 'vertex')) {
    translated.builtin = onInterface;
    if (!translated.builtin)
      throw CompileError.of('unsupported', `'${variable.name}' is not supported`, variable.location);
  }
}
