#version 450
// A Gaussian blur over a square, clamped at the edges.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
  ivec2 centre = ivec2(gl_LocalInvocationID.x, gl_WorkGroupID.x);
  float sum = 0.0, total = 0.0;
  for (int y = -radius; y <= radius; y++) {
    for (int x = -radius; x <= radius; x++) {
      uvec2 at = uvec2(clamp(centre + ivec2(x, y), 0, int(size) - 1));
      float weight = exp(-float(x * x + y * y) / float(2 * radius * radius));
      sum += weight * a[at.y * size + at.x];
      total += weight;
    }
  }
  result[gl_GlobalInvocationID.x] = sum / total;
}
