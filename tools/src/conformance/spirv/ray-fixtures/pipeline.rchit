#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_cull_mask : require
#extension GL_EXT_ray_tracing_position_fetch : require
struct Seen { vec4 values[6]; int depth; };
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT Seen seen;
hitAttributeEXT Attributes { vec2 where; };

void main() {
  vec3 point = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
  seen.values[0] = vec4(gl_InstanceID, gl_InstanceCustomIndexEXT, gl_GeometryIndexEXT, gl_PrimitiveID);
  seen.values[1] = vec4(where, gl_HitKindEXT, gl_CullMaskEXT);
  seen.values[2] = vec4(vec4(point, 1) * gl_WorldToObject3x4EXT, gl_RayTminEXT);
  seen.values[3].xyz = gl_ObjectToWorldEXT * vec4(1, 2, 3, 1) + gl_ObjectToWorldEXT[gl_LaunchIDEXT.y % 4];
  if (gl_HitKindEXT >= gl_HitKindFrontFacingTriangleEXT) seen.values[4].xyz = gl_HitTriangleVertexPositionsEXT[gl_LaunchIDEXT.x % 3];
  seen.depth++;
  traceRayEXT(scene, gl_RayFlagsSkipClosestHitShaderEXT, 0xff, 0, 0, 0, point, 0.01, vec3(0.3, -0.2, -1), 100, 0);
  seen.depth++;
}
