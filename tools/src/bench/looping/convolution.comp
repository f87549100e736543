#version 450
// A 3 by 3 convolution over several channels.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
  uint x = gl_GlobalInvocationID.x % 16, y = gl_GlobalInvocationID.x / 16;
  float sum = 0.0;
  for (uint channel = 0; channel < size / 4; channel++) {
    for (uint j = 0; j < 3; j++)
      for (uint i = 0; i < 3; i++) sum += a[channel * 180 + (y + j) * 18 + x + i] * b[channel * 9 + j * 3 + i];
  }
  result[gl_GlobalInvocationID.x] = max(sum, 0.0);
}
