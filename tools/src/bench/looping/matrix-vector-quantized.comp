#version 450
// A matrix of 4-bit weights, with a scale for each eight, times a vector.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
  uint row = gl_GlobalInvocationID.x;
  float sum = 0.0;
  for (uint block = 0; block < size / 8; block++) {
    uint at = 2 * (row * size / 8 + block), weights = floatBitsToUint(a[at]);
    float partial = 0.0;
    for (uint i = 0; i < 8; i++) partial += (float((weights >> (4 * i)) & 15u) - 8.0) * b[8 * block + i];
    sum += a[at + 1] * partial;
  }
  result[row] = sum;
}
