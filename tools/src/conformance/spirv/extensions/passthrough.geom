#version 460
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(passthrough) in gl_PerVertex { vec4 gl_Position; };
layout(location = 0, passthrough) in Inputs { vec2 at; vec4 colour; } inputs[];

void main() { gl_Layer = int(inputs[0].at.x); }
