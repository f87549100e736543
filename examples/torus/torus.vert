#version 450
// Wraps a grid around a torus, tilts it, and projects it.

layout(push_constant) uniform View { float tilt, roll, aspect; };
layout(location = 0) in vec2 grid;
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

mat2 rotation(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

vec3 turn(vec3 v) {
  v.yz = rotation(tilt) * v.yz;
  v.xy = rotation(roll) * v.xy;
  return v;
}

void main() {
  vec2 angles = grid * radians(360.0);
  vec3 spoke = vec3(cos(angles.x), 0.0, sin(angles.x));
  vec3 outwards = spoke * cos(angles.y) + vec3(0.0, sin(angles.y), 0.0);
  normal = turn(outwards);
  position = turn(spoke + 0.45 * outwards) - vec3(0.0, -0.25, 4.0);
  uv = grid * vec2(10.0, 7.0);
  gl_Position = vec4(position.xy * vec2(2.9 / aspect, 2.9), -position.z - 1.0, -position.z);
}
