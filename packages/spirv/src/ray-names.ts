/** SPIR-V's names for what task, mesh and ray stages have, which the front end and the back end both go by. */
import type { Enumerant } from './grammar.js';

/** The storage classes of task, mesh and ray stages, by the modes that NIR has for them. */
export const stageStorageClasses = {
  'task-payload': 'TaskPayloadWorkgroupEXT',
  'ray-payload': 'RayPayloadKHR',
  'ray-payload-in': 'IncomingRayPayloadKHR',
  'hit-attribute': 'HitAttributeKHR',
  'callable-data': 'CallableDataKHR',
  'callable-data-in': 'IncomingCallableDataKHR',
  'shader-record': 'ShaderRecordBufferKHR',
} as const satisfies Record<string, Enumerant<'StorageClass'>>;

/** The built-ins of the ray stages by NIR's names, each with its capability if the stage's own is not enough. */
// prettier-ignore
export const rayBuiltins = {
  launch_id: ['LaunchIdKHR'], launch_size: ['LaunchSizeKHR'],
  world_ray_origin: ['WorldRayOriginKHR'], world_ray_direction: ['WorldRayDirectionKHR'],
  object_ray_origin: ['ObjectRayOriginKHR'], object_ray_direction: ['ObjectRayDirectionKHR'],
  object_to_world: ['ObjectToWorldKHR'], world_to_object: ['WorldToObjectKHR'],
  ray_t_min: ['RayTminKHR'], ray_t_max: ['RayTmaxKHR'], ray_flags: ['IncomingRayFlagsKHR'],
  ray_cull_mask: ['CullMaskKHR', 'RayCullMaskKHR'], ray_time: ['CurrentRayTimeNV', 'RayTracingMotionBlurNV'],
  hit_kind: ['HitKindKHR'], hit_instance_id: ['InstanceId'], hit_instance_custom_index: ['InstanceCustomIndexKHR'],
  hit_geometry_index: ['RayGeometryIndexKHR'],
  hit_triangle_positions: ['HitTriangleVertexPositionsKHR', 'RayTracingPositionFetchKHR'],
  hit_cluster_id: ['ClusterIDNV', 'RayTracingClusterAccelerationStructureNV'],
  hit_is_sphere: ['HitIsSphereNV', 'RayTracingSpheresGeometryNV'],
  hit_sphere_position: ['HitSpherePositionNV', 'RayTracingSpheresGeometryNV'],
  hit_sphere_radius: ['HitSphereRadiusNV', 'RayTracingSpheresGeometryNV'],
  hit_is_lss: ['HitIsLSSNV', 'RayTracingLinearSweptSpheresGeometryNV'],
  hit_lss_positions: ['HitLSSPositionsNV', 'RayTracingLinearSweptSpheresGeometryNV'],
  hit_lss_radii: ['HitLSSRadiiNV', 'RayTracingLinearSweptSpheresGeometryNV'],
} as const satisfies Record<string, readonly [Enumerant<'BuiltIn'>, Enumerant<'Capability'>?]>;

/** The extension that brings each capability of those stages, and of ray queries. */
export const rayExtensions = {
  MeshShadingEXT: 'SPV_EXT_mesh_shader',
  RayTracingKHR: 'SPV_KHR_ray_tracing',
  RayQueryKHR: 'SPV_KHR_ray_query',
  RayQueryPositionFetchKHR: 'SPV_KHR_ray_tracing_position_fetch',
  RayCullMaskKHR: 'SPV_KHR_ray_cull_mask',
  RayTracingPositionFetchKHR: 'SPV_KHR_ray_tracing_position_fetch',
  RayTracingOpacityMicromapEXT: 'SPV_EXT_opacity_micromap',
  RayTracingMotionBlurNV: 'SPV_NV_ray_tracing_motion_blur',
  RayTracingClusterAccelerationStructureNV: 'SPV_NV_cluster_acceleration_structure',
  RayTracingSpheresGeometryNV: 'SPV_NV_linear_swept_spheres',
  RayTracingLinearSweptSpheresGeometryNV: 'SPV_NV_linear_swept_spheres',
} as const satisfies Partial<Record<Enumerant<'Capability'>, string>>;
