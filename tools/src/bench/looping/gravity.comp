#version 450
// The pull of all bodies on each.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

vec3 position(uint body) { return vec3(a[4 * body], a[4 * body + 1], a[4 * body + 2]); }

void main() {
  uint id = gl_GlobalInvocationID.x;
  vec3 own = position(id), pull = vec3(0.0);
  for (uint body = 0; body < size; body++) {
    vec3 way = position(body) - own;
    float inverse = inversesqrt(dot(way, way) + 0.25);
    pull += way * (a[4 * body + 3] * inverse * inverse * inverse);
  }
  for (uint axis = 0; axis < 3; axis++) result[3 * id + axis] = pull[axis];
}
