#version 450
// A product from tiles of 8 by 8 in shared memory.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

shared float tileA[8][8], tileB[8][8];

void main() {
  uint x = gl_LocalInvocationID.x % 8, y = gl_LocalInvocationID.x / 8;
  uint row = gl_WorkGroupID.x * 8 + y;
  float sum = 0.0;
  for (uint start = 0; start < size; start += 8) {
    tileA[y][x] = a[row * size + start + x];
    tileB[y][x] = b[(start + y) * size + x];
    barrier();
    for (uint k = 0; k < 8; k++) sum += tileA[y][k] * tileB[k][x];
    barrier();
  }
  result[row * 8 + x] = sum;
}
