#version 450
// One element of a product for each invocation, straight from memory.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
  uint row = gl_WorkGroupID.x, column = gl_LocalInvocationID.x;
  float sum = 0.0;
  for (uint k = 0; k < size; k++) sum += a[row * size + k] * b[k * size + column];
  result[row * size + column] = sum;
}
