#version 450
// Rows divided by their root mean square, which a subgroup sums.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
  for (uint row = gl_WorkGroupID.x * gl_NumSubgroups + gl_SubgroupID; row < size; row += 2 * gl_NumSubgroups) {
    float squares = 0.0;
    for (uint i = gl_SubgroupInvocationID; i < size; i += gl_SubgroupSize) squares += a[row * size + i] * a[row * size + i];
    float scale = inversesqrt(subgroupAdd(squares) / float(size) + 1e-6);
    for (uint i = gl_SubgroupInvocationID; i < size; i += gl_SubgroupSize)
      result[row * size + i] = a[row * size + i] * scale * b[i];
  }
}
