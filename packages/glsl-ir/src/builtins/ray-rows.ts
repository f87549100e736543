/** The built-in variables, constants and functions of task, mesh and ray stages, and of ray queries. */
import { typeName } from '@tepui/core';
import { eachRayQueryProperty, rayQueryName, rayQueryType } from '@tepui/nir/unstable';
import type { Row } from './functions/notation.js';
import type { VariableRow } from './variable-rows.js';

const onHit = 'rahit rchit';
const inInstance = `rint ${onHit}`;
const onRay = `${inInstance} rmiss`;
const tracing = 'EXT_ray_tracing';
const query = 'EXT_ray_query';
const spheres = 'NV_linear_swept_spheres';

/** The blocks of a mesh shader's built-in outputs, by the names of their instances. */
// prettier-ignore
export const meshBlocks: Readonly<Partial<Record<string, readonly [block: string, members: readonly VariableRow[]]>>> = {
  gl_MeshVerticesEXT: ['gl_MeshPerVertexEXT', [
    ['Position', 'out vec4', ''],
    ['PointSize', 'out float', ''],
    ['ClipDistance CullDistance', 'out float[]', '130 EXT_clip_cull_distance'],
  ]],
  gl_MeshPrimitivesEXT: ['gl_MeshPerPrimitiveEXT', [
    ['PrimitiveID Layer ViewportIndex', 'perprimitive out int', ''],
    ['CullPrimitiveEXT', 'perprimitive out bool', ''],
    ['PrimitiveShadingRateEXT', 'perprimitive out int', 'EXT_fragment_shading_rate'],
  ]],
};

// prettier-ignore
export const rayVariableRows = (): readonly VariableRow[] => [
  ['PrimitivePointIndicesEXT', 'perprimitive out uint[]', 'EXT_mesh_shader mesh'],
  ['PrimitiveLineIndicesEXT', 'perprimitive out uvec2[]', 'EXT_mesh_shader mesh'],
  ['PrimitiveTriangleIndicesEXT', 'perprimitive out uvec3[]', 'EXT_mesh_shader mesh'],

  ['LaunchIDEXT LaunchSizeEXT', 'in uvec3', `${tracing} ray`],
  ['WorldRayOriginEXT WorldRayDirectionEXT', 'in vec3', `${tracing} ${onRay}`],
  ['RayTminEXT RayTmaxEXT', 'in float', `${tracing} ${onRay}`],
  ['IncomingRayFlagsEXT', 'in uint', `${tracing} ${onRay}`],
  ['CullMaskEXT', 'in uint', `EXT_ray_cull_mask ${onRay}`],
  ['CurrentRayTimeNV', 'in float', `NV_ray_tracing_motion_blur ${onRay}`],
  ['PrimitiveID InstanceID InstanceCustomIndexEXT GeometryIndexEXT', 'in int', `${tracing} ${inInstance}`],
  ['ObjectRayOriginEXT ObjectRayDirectionEXT', 'in vec3', `${tracing} ${inInstance}`],
  ['ObjectToWorldEXT WorldToObjectEXT', 'in mat4x3', `${tracing} ${inInstance}`],
  ['ObjectToWorld3x4EXT WorldToObject3x4EXT', 'in mat3x4', `${tracing} ${inInstance}`],
  ['HitTEXT', 'in float', `${tracing} ${onHit}`],
  ['HitKindEXT', 'in uint', `${tracing} ${onHit}`],
  ['HitTriangleVertexPositionsEXT', 'in vec3[3]', `EXT_ray_tracing_position_fetch ${onHit}`],
  ['ClusterIDNV', 'in int', `NV_cluster_acceleration_structure ${onHit}`],
  ['HitIsSphereNV HitIsLSSNV', 'in bool', `${spheres} ${onHit}`],
  ['HitSpherePositionNV', 'in vec3', `${spheres} ${onHit}`],
  ['HitSphereRadiusNV', 'in float', `${spheres} ${onHit}`],
  ['HitLSSPositionsNV', 'in vec3[2]', `${spheres} ${onHit}`],
  ['HitLSSRadiiNV', 'in float[2]', `${spheres} ${onHit}`],
];

/** Each constant without `gl_`, by its type and its gate. */
// prettier-ignore
export const rayConstantRows = (): readonly (readonly ['int' | 'uint', string, Readonly<Record<string, number>>])[] => [
  ['uint', `${tracing} ${query}`, {
    RayFlagsNoneEXT: 0, RayFlagsOpaqueEXT: 1, RayFlagsNoOpaqueEXT: 2, RayFlagsTerminateOnFirstHitEXT: 4,
    RayFlagsSkipClosestHitShaderEXT: 8, RayFlagsCullBackFacingTrianglesEXT: 16, RayFlagsCullFrontFacingTrianglesEXT: 32,
    RayFlagsCullOpaqueEXT: 64, RayFlagsCullNoOpaqueEXT: 128,
  }],
  ['uint', 'EXT_ray_flags_primitive_culling', { RayFlagsSkipTrianglesEXT: 256, RayFlagsSkipAABBEXT: 512 }],
  ['uint', spheres, { RayFlagsSkipBuiltinPrimitivesNV: 256 }],
  ['uint', 'EXT_opacity_micromap', { RayFlagsForceOpacityMicromap2StateEXT: 1024 }],
  ['uint', query, {
    RayQueryCommittedIntersectionNoneEXT: 0, RayQueryCommittedIntersectionTriangleEXT: 1,
    RayQueryCommittedIntersectionGeneratedEXT: 2, RayQueryCandidateIntersectionTriangleEXT: 0,
    RayQueryCandidateIntersectionAABBEXT: 1,
  }],
  ['uint', tracing, { HitKindFrontFacingTriangleEXT: 0xfe, HitKindBackFacingTriangleEXT: 0xff }],
  ['int', 'NV_cluster_acceleration_structure', { ClusterIDNoneNV: -1 }],
];

const propertyGates = {
  'position-fetch': 'EXT_ray_tracing_position_fetch',
  clusters: 'NV_cluster_acceleration_structure',
  spheres,
  'swept-spheres': spheres,
};

/** An array is given through a parameter, and anything else as the result. */
function propertyRows(): Row[] {
  return eachRayQueryProperty().map(([, row]) => {
    const type = typeName(rayQueryType(row));
    const parameters = row.single ? 'rayQueryEXT' : 'rayQueryEXT, literal bool';
    const prototype = row.elements ? `void(${parameters}, out ${type})` : `${type}(${parameters})`;
    return [
      rayQueryName(row, 'glsl'),
      prototype,
      '',
      row.extension ? `${query} & ${propertyGates[row.extension]}` : query,
    ];
  });
}

const ray = 'vec3, float, vec3, float';
const trace = `accelerationStructureEXT, uint, uint, uint, uint, uint, ${ray}`;

// prettier-ignore
export const rayFunctionRows = (): readonly Row[] => [
  ['EmitMeshTasksEXT', 'void(uint, uint, uint)', '', 'EXT_mesh_shader task'],
  ['SetMeshOutputsEXT', 'void(uint, uint)', '', 'EXT_mesh_shader mesh'],

  ['traceRayEXT', `void(${trace}, payload int)`, '', `${tracing} rgen rchit rmiss`],
  ['traceRayMotionNV', `void(${trace}, float, payload int)`, '', 'NV_ray_tracing_motion_blur rgen rchit rmiss'],
  ['executeCallableEXT', 'void(uint, payload int)', '', `${tracing} rgen rchit rmiss rcall`],
  ['reportIntersectionEXT', 'bool(float, uint)', '', `${tracing} rint`],
  // These are statements, which the parser turns into calls.
  ['ignoreIntersectionEXT terminateRayEXT', 'void()', '', `${tracing} rahit`],

  ['rayQueryInitializeEXT', `void(rayQueryEXT, accelerationStructureEXT, uint, uint, ${ray})`, '', query],
  ['rayQueryProceedEXT', 'bool(rayQueryEXT)', '', query],
  ['rayQueryTerminateEXT rayQueryConfirmIntersectionEXT', 'void(rayQueryEXT)', '', query],
  ['rayQueryGenerateIntersectionEXT', 'void(rayQueryEXT, float)', '', query],
  ...propertyRows(),
];
