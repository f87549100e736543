#version 460
#extension GL_ARM_shader_core_builtins : require
#extension GL_EXT_fragment_invocation_density : require
#extension GL_EXT_shader_quad_control : require
#extension GL_EXT_shader_tile_image : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_QCOM_image_processing : require
#extension GL_QCOM_image_processing2 : require
#extension GL_QCOM_tile_shading : require
layout(non_coherent_depth_attachment_readEXT, non_coherent_attachment_readQCOM) in;
layout(quad_derivatives) in;
layout(full_quads) in;
layout(location = 1) tileImageEXT attachmentEXT below;
layout(set = 0, binding = 0, tile_attachmentQCOM, rgba8) uniform image2D tile;
layout(binding = 1) uniform texture2D target;
layout(binding = 2) uniform sampler2D reference;
layout(binding = 3) uniform sampler2DArray weights;
layout(binding = 4) uniform sampler how;
layout(binding = 5) uniform sampler2D picture;
layout(location = 0) out vec4 colour;

void main() {
  uvec2 at = gl_TileOffsetQCOM + gl_TileDimensionQCOM.z + gl_CoreIDARM + uvec2(gl_FragSizeEXT);
  colour = colorAttachmentReadEXT(below) + depthAttachmentReadEXT(1) + float(stencilAttachmentReadEXT());
  colour += imageLoad(tile, ivec2(at)) + float(subgroupQuadAll(colour.x > 0.5));
  colour += textureWeightedQCOM(picture, colour.xy, weights) + textureBoxFilterQCOM(picture, colour.xy, colour.zw);
  colour += textureBlockMatchWindowSADQCOM(sampler2D(target, how), at, reference, at, uvec2(4));
}
