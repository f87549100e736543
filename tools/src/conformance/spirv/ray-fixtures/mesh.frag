#version 460
#extension GL_EXT_mesh_shader : require
layout(location = 0) in Vertex { vec2 uv; float weights[2]; };
layout(location = 3) perprimitiveEXT in vec3 tint;
layout(location = 4) perprimitiveEXT in Face { flat uint number; };
layout(location = 0) out vec4 colour;

void main() {
  colour = vec4((tint + vec3(uv, number / 16.0)) / 2 * weights[0] * weights[1], (gl_PrimitiveID + 100) / 255.0);
}
