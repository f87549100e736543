#version 460
#extension GL_NV_stereo_view_rendering : require
#extension GL_NV_viewport_array2 : require
#extension GL_NVX_multiview_per_view_attributes : require
layout(points) in;
layout(points, max_vertices = 1) out;
layout(viewport_relative, secondary_view_offset = 2) out int gl_Layer;

void main() {
  gl_Layer = 1;
  gl_ViewportMask[0] = gl_SecondaryViewportMaskNV[0] = gl_ViewportMaskPerViewNV[1] = 3;
  gl_SecondaryPositionNV = gl_in[0].gl_PositionPerViewNV[1];
  gl_PositionPerViewNV[1] = gl_in[0].gl_SecondaryPositionNV;
  EmitVertex();
}
