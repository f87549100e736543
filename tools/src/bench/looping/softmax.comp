#version 450
// The softmax of each column, with a running maximum.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
  uint column = gl_GlobalInvocationID.x;
  float most = -1e30, total = 0.0;
  for (uint row = 0; row < size / 2; row++) {
    float x = a[row * 128 + column], next = max(most, x);
    total = total * exp(most - next) + exp(x - next);
    most = next;
  }
  for (uint row = 0; row < size / 2; row++) result[row * 128 + column] = exp(a[row * 128 + column] - most) / total;
}
