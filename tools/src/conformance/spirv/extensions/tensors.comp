#version 460
#extension GL_ARM_tensors : require
layout(binding = 0) uniform readonly tensorARM<float, 2> inputs[2];
layout(set = 1, binding = 1) uniform writeonly tensorARM<float, 1> sums;

float pairAt(readonly tensorARM<float, 2> from, uint row) {
  float pair[2];
  tensorReadARM(from, uint[](row, 0), pair, gl_TensorOperandsOutOfBoundsValueARM, 1.0);
  return pair[0] + pair[1];
}

void main() {
  uint row = gl_GlobalInvocationID.x % tensorSizeARM(inputs[1], 0);
  tensorWriteARM(sums, uint[](row), pairAt(inputs[1], row), gl_TensorOperandsNonTemporalARM);
}
