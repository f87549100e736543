#version 450
// Glazed bricks under one lamp. The texture's alpha says how glossy the surface is.

layout(binding = 0) uniform sampler2D bricks;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

const vec3 lamp = vec3(-3.0, 4.0, 0.0);

void main() {
  vec4 surface = texture(bricks, uv);
  vec3 n = normalize(normal);
  vec3 toLamp = normalize(lamp - position);
  vec3 halfway = normalize(toLamp - normalize(position));
  vec3 light = vec3(0.05, 0.06, 0.1) + vec3(1.0, 0.95, 0.85) * max(dot(n, toLamp), 0.0);
  float highlight = surface.a * pow(max(dot(n, halfway), 0.0), 60.0);
  color = vec4(pow(surface.rgb * light + 0.6 * highlight, vec3(1.0 / 2.2)), 1.0);
}
