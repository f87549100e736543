#version 450
// A product in which each invocation keeps a block of 4 by 4 in registers.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
  uint id = gl_GlobalInvocationID.x, row = id / 16 * 4, column = id % 16 * 4;
  float sums[4][4];
  for (uint i = 0; i < 4; i++) for (uint j = 0; j < 4; j++) sums[i][j] = 0.0;
  for (uint k = 0; k < size; k++) {
    for (uint i = 0; i < 4; i++)
      for (uint j = 0; j < 4; j++) sums[i][j] += a[(row + i) * size + k] * b[k * size + column + j];
  }
  for (uint i = 0; i < 4; i++) for (uint j = 0; j < 4; j++) result[(row + i) * size + column + j] = sums[i][j];
}
