#version 460
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_ARB_post_depth_coverage : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_NV_conservative_raster_underestimation : require
#extension GL_NV_fragment_shader_barycentric : require
#extension GL_NV_sample_mask_override_coverage : require
#extension GL_NV_shader_atomic_fp16_vector : require
#extension GL_NV_shader_sm_builtins : require
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_NV_shading_rate_image : require
layout(post_depth_coverage) in;
layout(shading_rate_interlock_ordered) in;
layout(override_coverage) out int gl_SampleMask[];
layout(binding = 0) buffer Sums { f16vec2 pair; };
layout(binding = 1, rgba16f) uniform image2DArray canvas;
layout(location = 0) pervertexNV in float corner[];
layout(location = 0) out vec4 colour;

void main() {
  uvec4 peers = subgroupPartitionNV(gl_SMIDNV + gl_WarpIDNV);
  float x = subgroupPartitionedInclusiveAddNV(corner[1] * gl_BaryCoordNV.y, peers);
  beginInvocationInterlockARB();
  colour = imageAtomicMax(canvas, ivec3(gl_FragmentSizeNV, gl_InvocationsPerPixelNV), atomicAdd(pair, f16vec2(x)).xyxy);
  endInvocationInterlockARB();
  gl_SampleMask[0] = subgroupPartitionedOrNV(gl_FragFullyCoveredNV, peers) ? gl_SampleMaskIn[0] : 0;
}
