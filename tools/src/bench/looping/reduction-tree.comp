#version 450
// A dot product, summed by halves in shared memory.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

shared float sums[64];

void main() {
  uint lane = gl_LocalInvocationID.x;
  float sum = 0.0;
  for (uint i = gl_GlobalInvocationID.x; i < size * size; i += 128) sum += a[i] * b[i];
  sums[lane] = sum;
  barrier();
  for (uint stride = size / 2; stride > 0; stride /= 2) {
    if (lane < stride) sums[lane] += sums[lane + stride];
    barrier();
  }
  if (lane == 0) result[gl_WorkGroupID.x] = sums[0];
}
