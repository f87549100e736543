// What lavapipe lacks: NVIDIA's extensions, and opacity micromaps. Also subgroups, which may change at a trace.
#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_opacity_micromap : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_NV_cluster_acceleration_structure : require
#extension GL_NV_linear_swept_spheres : require
#extension GL_NV_ray_tracing_motion_blur : require
layout(binding = 0) uniform accelerationStructureEXT scenes[];
layout(binding = 1) shadercallcoherent buffer Counts { uint count; uint64_t address; };
layout(location = 0) rayPayloadInEXT vec4 sum;
layout(shaderRecordEXT) buffer Record { float weights[64]; };

void main() {
  uint lane = gl_SubgroupInvocationID;
  traceRayMotionNV(scenes[nonuniformEXT(gl_ClusterIDNV)], gl_RayFlagsForceOpacityMicromap2StateEXT, 1, 0, 0, 0, vec3(0), 0, vec3(1), 1, gl_CurrentRayTimeNV, 0);
  memoryBarrier(gl_ScopeShaderCallEXT, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
  count += lane - gl_SubgroupInvocationID + gl_SubgroupEqMask.x;
  if (gl_HitIsSphereNV) sum += vec4(gl_HitSpherePositionNV, gl_HitSphereRadiusNV);
  if (gl_HitIsLSSNV) sum += vec4(gl_HitLSSPositionsNV[lane % 2], gl_HitLSSRadiiNV[1]) * weights[lane];

  rayQueryEXT q;
  vec3 ends[2];
  float radii[2];
  rayQueryInitializeEXT(q, accelerationStructureEXT(address), 0, 1, vec3(0), 0, vec3(1), 1);
  rayQueryProceedEXT(q);
  rayQueryGetIntersectionLSSPositionsNV(q, true, ends);
  rayQueryGetIntersectionLSSRadiiNV(q, false, radii);
  if (rayQueryIsLSSHitNV(q, true)) sum += vec4(ends[1], radii[0]) * rayQueryGetIntersectionLSSHitValueNV(q, true);
  if (rayQueryIsSphereHitNV(q, false)) sum += vec4(rayQueryGetIntersectionSpherePositionNV(q, true), rayQueryGetIntersectionSphereRadiusNV(q, true));
  sum.x += rayQueryGetIntersectionClusterIdNV(q, true);
}
