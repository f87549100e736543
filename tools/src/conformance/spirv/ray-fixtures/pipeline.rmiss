#version 460
#extension GL_EXT_ray_tracing : require
struct Seen { vec4 values[6]; int depth; };
layout(location = 0) rayPayloadInEXT Seen seen;
layout(shaderRecordEXT) buffer Record { vec4 tint; } record;

void main() {
  seen.values[5] = vec4(gl_WorldRayDirectionEXT, gl_RayTmaxEXT) * record.tint;
  seen.depth += 10;
}
