#version 460
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_shader_early_and_late_fragment_tests : require
#extension GL_AMD_shader_explicit_vertex_parameter : require
#extension GL_AMD_shader_fragment_mask : require
#extension GL_AMD_shader_image_load_store_lod : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_AMD_texture_gather_bias_lod : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_stencil_export : require
#extension GL_ARB_sparse_texture2 : require
layout(early_and_late_fragment_tests_amd) in;
layout(stencil_ref_less_front_amd) out int gl_FragStencilRefARB;
layout(binding = 0) uniform sampler2DMS samples;
layout(binding = 1) uniform sampler2D picture;
layout(binding = 2, input_attachment_index = 0) uniform usubpassInputMS earlier;
layout(binding = 3, rgba8) uniform image2D canvas;
layout(location = 0) __explicitInterpAMD in vec3 corner;
layout(location = 0) out vec4 colour;

void main() {
  vec3 v = interpolateAtVertexAMD(corner, 2) + gl_BaryCoordPullModelAMD;
  v.xy += gl_BaryCoordSmoothCentroidAMD + cubeFaceCoordAMD(v);
  v.z += cubeFaceIndexAMD(v) + mid3(v.x, v.y, v.z) + float(mbcntAMD(timeAMD()));
  v = swizzleInvocationsAMD(v, uvec4(1, 0, 3, 2)) + swizzleInvocationsMaskedAMD(v, uvec3(31, 0, 4));
  v = writeInvocationAMD(addInvocationsExclusiveScanNonUniformAMD(v), minInvocationsAMD(v), 3u);
  ivec2 at = ivec2(v);
  colour = fragmentFetchAMD(samples, at, fragmentMaskFetchAMD(samples, at) & 15u);
  colour += vec4(fragmentFetchAMD(earlier, fragmentMaskFetchAMD(earlier) & 15u));
  colour += textureGather(picture, v.xy, 1, v.z) + textureGatherLodOffsetAMD(picture, v.xy, v.z, ivec2(1), 2);
  vec4 texel;
  gl_FragStencilRefARB = sparseTextureGatherLodAMD(picture, v.xy, v.z, texel);
  gl_FragStencilRefARB += sparseImageLoadLodAMD(canvas, at, 1, texel);
  imageStoreLodAMD(canvas, at, 2, texel + imageLoadLodAMD(canvas, at, 3));
}
