// Casts a ray for each pixel, with flags that vary across the picture, and records all that a query can tell.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_flags_primitive_culling : require
#extension GL_EXT_ray_tracing_position_fetch : require
layout(primitive_culling);
layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Picture { vec4 pixels[][8]; };

const uint flags[8] = {
  gl_RayFlagsNoneEXT, gl_RayFlagsOpaqueEXT, gl_RayFlagsNoOpaqueEXT, gl_RayFlagsCullBackFacingTrianglesEXT,
  gl_RayFlagsCullFrontFacingTrianglesEXT, gl_RayFlagsCullOpaqueEXT, gl_RayFlagsSkipTrianglesEXT, gl_RayFlagsSkipAABBEXT,
};
rayQueryEXT shadow;

// A box holds a ball, and a triangle that is not opaque has a hole.
void traverse(rayQueryEXT q) {
  while (rayQueryProceedEXT(q)) {
    if (rayQueryGetIntersectionTypeEXT(q, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
      if (distance(rayQueryGetIntersectionBarycentricsEXT(q, false), vec2(0.3)) > 0.15) rayQueryConfirmIntersectionEXT(q);
      continue;
    }
    vec3 o = rayQueryGetIntersectionObjectRayOriginEXT(q, false), d = rayQueryGetIntersectionObjectRayDirectionEXT(q, false);
    float radius = rayQueryGetIntersectionCandidateAABBOpaqueEXT(q) ? 0.5 : 0.4;
    float b = dot(o, d), reach = b * b - dot(d, d) * (dot(o, o) - radius * radius);
    float t = (-b - sqrt(max(reach, 0))) / dot(d, d);
    bool isFirst = rayQueryGetIntersectionTypeEXT(q, true) == gl_RayQueryCommittedIntersectionNoneEXT;
    if (reach > 0 && t > rayQueryGetRayTMinEXT(q) && (isFirst || t < rayQueryGetIntersectionTEXT(q, true)))
      rayQueryGenerateIntersectionEXT(q, t);
  }
}

bool isShadowed(accelerationStructureEXT among, vec3 point) {
  rayQueryInitializeEXT(shadow, among, gl_RayFlagsTerminateOnFirstHitEXT, 0xff, point, 0.01, vec3(0.3, -0.2, -1), 100);
  traverse(shadow);
  return rayQueryGetIntersectionTypeEXT(shadow, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}

void main() {
  uvec2 at = gl_GlobalInvocationID.xy;
  rayQueryEXT queries[2];
  uint own = gl_WorkGroupID.x % 2;
  vec3 direction = vec3((vec2(at) + vec2(0.37, 0.61)) / 32 - 1, 2);
  rayQueryInitializeEXT(queries[own], scene, flags[at.y % 8], at.x % 4 == 0 ? 1 : 0xff, vec3(0, 0, -4), 0.25, direction, 50);
  rayQueryInitializeEXT(queries[1 - own], scene, gl_RayFlagsNoOpaqueEXT, 0xff, vec3(0, 0, -4), 0, direction, 50);
  bool meetsAny = rayQueryProceedEXT(queries[1 - own]);
  if (meetsAny) rayQueryTerminateEXT(queries[1 - own]);
  traverse(queries[own]);

#define Q queries[own]
  vec4 seen[8] = vec4[](vec4(0), vec4(0), vec4(0), vec4(0), vec4(0), vec4(0), vec4(0), vec4(0));
  uint type = rayQueryGetIntersectionTypeEXT(Q, true);
  seen[0] = vec4(rayQueryGetWorldRayDirectionEXT(Q), rayQueryGetRayFlagsEXT(Q));
  if (type != gl_RayQueryCommittedIntersectionNoneEXT) {
    float t = rayQueryGetIntersectionTEXT(Q, true);
    vec3 point = rayQueryGetWorldRayOriginEXT(Q) + t * direction;
    seen[1] = vec4(type, t, isShadowed(scene, point), meetsAny);
    seen[2] = vec4(rayQueryGetIntersectionInstanceIdEXT(Q, true), rayQueryGetIntersectionInstanceCustomIndexEXT(Q, true),
                   rayQueryGetIntersectionGeometryIndexEXT(Q, true), rayQueryGetIntersectionPrimitiveIndexEXT(Q, true));
    seen[3].xyz = rayQueryGetIntersectionWorldToObjectEXT(Q, true) * vec4(point, 1);
    seen[4].xyz = rayQueryGetIntersectionObjectToWorldEXT(Q, true) * vec4(1, 2, 3, 1);
    seen[4].w = rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(Q, true);
  }
  if (type == gl_RayQueryCommittedIntersectionTriangleEXT) {
    vec3 corners[3];
    rayQueryGetIntersectionTriangleVertexPositionsEXT(Q, true, corners);
    seen[5] = vec4(rayQueryGetIntersectionBarycentricsEXT(Q, true), rayQueryGetIntersectionFrontFaceEXT(Q, true), 0);
    seen[6].xyz = corners[0] + 2 * corners[1];
    seen[7].xyz = corners[2];
  }
  pixels[64 * at.y + at.x] = seen;
}
