/** Built-in variables, and the capability that each needs. */
import { type Builtin, type Shader } from '@tepui/nir';
import type { Enumerant } from '@tepui/spirv';
import { rayBuiltins } from '@tepui/spirv/unstable';
import type { SpirvVersion } from '../environment.js';
import type { Capability } from './module-builder.js';

type Row = readonly [Enumerant<'BuiltIn'>, Capability?];

// prettier-ignore
const builtins: Readonly<Partial<Record<Builtin, Row>>> = {
  position: ['Position'], point_size: ['PointSize'],
  clip_distance: ['ClipDistance', 'ClipDistance'], cull_distance: ['CullDistance', 'CullDistance'],
  layer: ['Layer', 'Geometry'], viewport_index: ['ViewportIndex', 'MultiViewport'], primitive_id: ['PrimitiveId', 'Geometry'],
  primitive_shading_rate: ['PrimitiveShadingRateKHR', 'FragmentShadingRateKHR'],
  tess_level_outer: ['TessLevelOuter'], tess_level_inner: ['TessLevelInner'],
  frag_depth: ['FragDepth'], frag_stencil_ref: ['FragStencilRefEXT', 'StencilExportEXT'],
  sample_mask: ['SampleMask'], sample_mask_in: ['SampleMask'],

  vertex_id: ['VertexIndex'], instance_index: ['InstanceIndex'], draw_id: ['DrawIndex', 'DrawParameters'],
  base_vertex: ['BaseVertex', 'DrawParameters'], base_instance: ['BaseInstance', 'DrawParameters'],
  view_index: ['ViewIndex', 'MultiView'], device_index: ['DeviceIndex', 'DeviceGroup'],
  invocation_id: ['InvocationId'], patch_vertices_in: ['PatchVertices'], tess_coord: ['TessCoord'],
  frag_coord: ['FragCoord'], point_coord: ['PointCoord'], front_facing: ['FrontFacing'], helper_invocation: ['HelperInvocation'],
  sample_id: ['SampleId', 'SampleRateShading'], sample_position: ['SamplePosition', 'SampleRateShading'],
  bary_coord: ['BaryCoordKHR', 'FragmentBarycentricKHR'], bary_coord_noperspective: ['BaryCoordNoPerspKHR', 'FragmentBarycentricKHR'],
  shading_rate: ['ShadingRateKHR', 'FragmentShadingRateKHR'], fully_covered: ['FullyCoveredEXT', 'FragmentFullyCoveredEXT'],
  num_workgroups: ['NumWorkgroups'], workgroup_id: ['WorkgroupId'], global_invocation_id: ['GlobalInvocationId'],
  local_invocation_id: ['LocalInvocationId'], local_invocation_index: ['LocalInvocationIndex'],
  num_subgroups: ['NumSubgroups', 'GroupNonUniform'], subgroup_id: ['SubgroupId', 'GroupNonUniform'],
  subgroup_size: ['SubgroupSize', 'GroupNonUniform'], subgroup_invocation: ['SubgroupLocalInvocationId', 'GroupNonUniform'],
  subgroup_eq_mask: ['SubgroupEqMask', 'GroupNonUniformBallot'], subgroup_ge_mask: ['SubgroupGeMask', 'GroupNonUniformBallot'],
  subgroup_gt_mask: ['SubgroupGtMask', 'GroupNonUniformBallot'], subgroup_le_mask: ['SubgroupLeMask', 'GroupNonUniformBallot'],
  subgroup_lt_mask: ['SubgroupLtMask', 'GroupNonUniformBallot'],
  cull_primitive: ['CullPrimitiveEXT'],
  ...rayBuiltins,
};

const meshIndices = {
  points: 'PrimitivePointIndicesEXT',
  lines: 'PrimitiveLineIndicesEXT',
  triangles: 'PrimitiveTriangleIndicesEXT',
} as const;

export function builtinIn(builtin: Builtin, { stage, info }: Shader, version: SpirvVersion): Row | undefined {
  if (builtin === 'primitive_indices') return info.meshPrimitive && [meshIndices[info.meshPrimitive]];
  const row = builtins[builtin];
  if (!row) return undefined;
  const [name] = row;
  const tessellates = stage === 'tess-control' || stage === 'tess-eval';
  if (name === 'PrimitiveId' && stage !== 'geometry' && stage !== 'fragment') return [name];
  if (name === 'PointSize' && tessellates) return [name, 'TessellationPointSize'];
  if (name === 'PointSize' && stage === 'geometry') return [name, 'GeometryPointSize'];
  const selectsTarget = name === 'Layer' || name === 'ViewportIndex';
  if (selectsTarget && stage === 'mesh') return [name];
  if (!selectsTarget || (stage !== 'vertex' && !tessellates)) return row;
  return [name, version < '1.5' ? 'ShaderViewportIndexLayerEXT' : `Shader${name}`];
}
