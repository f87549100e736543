import type { SourceFile } from './state.js';

export interface Example {
  readonly title: string;
  readonly sources: readonly SourceFile[];
}

const julia = `#version 450
// A Julia set. With no vertex shader, each
// input runs from 0 to 1 across the picture.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const vec2 c = vec2(-0.79, 0.15);

vec2 square(vec2 z) {
  return vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y);
}

void main() {
  vec2 z = (uv - 0.5) * 2.4;
  float steps = 0.0;
  while (steps < 48.0 && dot(z, z) < 64.0) {
    z = square(z) + c;
    steps++;
  }
  float over = log2(log2(max(dot(z, z), 64.0)));
  float t = clamp((steps - over + 2.0) / 48.0, 0.0, 1.0);
  color = vec4(pow(vec3(t), vec3(1.5, 0.9, 0.5)), 1.0);
}
`;

const torusVertex = `#version 450
// Bends the explorer's grid, which runs from -1 to 1,
// into a torus.
layout(location = 0) in vec2 position;
layout(location = 0) out vec3 normal;
layout(location = 1) out vec2 uv;

vec3 tilt(vec3 v, float angle) {
  float s = sin(angle), c = cos(angle);
  return vec3(v.x, c * v.y + s * v.z, c * v.z - s * v.y);
}

void main() {
  vec2 angle = position * radians(180.0);
  vec3 ring = vec3(cos(angle.x), sin(angle.x), 0.0);
  vec3 n = ring * cos(angle.y) + vec3(0, 0, sin(angle.y));
  vec3 p = tilt(0.62 * ring + 0.27 * n, -0.85);
  normal = tilt(n, -0.85);
  uv = position * vec2(1.5, 0.5);
  gl_Position = vec4(p.xy, 0.5 + 0.4 * p.z, 1.0 + 0.3 * p.z);
}
`;

const torusFragment = `#version 450
// Every texture in the explorer is a chequerboard.
layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

const vec3 light = normalize(vec3(-0.5, -0.7, -0.6));
const vec3 eye = vec3(0.0, 0.0, -1.0);

void main() {
  vec3 n = normalize(normal);
  float diffuse = 0.2 + 0.8 * max(dot(n, light), 0.0);
  float shine = max(dot(n, normalize(light + eye)), 0.0);
  vec3 base = texture(albedo, uv).rgb * vec3(1.0, 0.6, 0.25);
  color = vec4(base * diffuse + 0.5 * pow(shine, 40.0), 1.0);
}
`;

const blur = `#version 120
// OpenGL 2.1, with a loop for opt-loop-unroll.
uniform sampler2D image;
uniform vec2 resolution;
uniform float radius = 0.12;

void main() {
  vec2 uv = gl_FragCoord.xy / resolution;
  vec2 step = (uv - 0.5) * radius / 3.0;
  vec4 sum = vec4(0.0);
  for (int i = -3; i <= 3; i++) {
    float weight = 4.0 - abs(float(i));
    sum += weight * texture2D(image, uv + float(i) * step);
  }
  gl_FragColor = sum / 16.0 * vec4(uv, 1.0, 1.0);
}
`;

const sum = `#version 450
// Each workgroup adds up its values in shared memory.
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) readonly buffer In { uint values[]; };
layout(set = 0, binding = 1) buffer Out { uint total; };

shared uint partial[64];

void main() {
  uint i = gl_LocalInvocationIndex;
  partial[i] = values[gl_GlobalInvocationID.x];
  for (uint stride = 32; stride > 0; stride /= 2) {
    barrier();
    if (i < stride) partial[i] += partial[i + stride];
  }
  if (i == 0) atomicAdd(total, partial[0]);
}
`;

const ripples = `// As on Shadertoy: the page adds main() and the
// uniforms. Change iTime beside the picture.
#include "wave.glsl"

void mainImage(out vec4 color, in vec2 pixel) {
  vec2 p = pixel / iResolution.xy;
  float height = wave(p - vec2(0.3, 0.4), iTime);
  height += wave(p - vec2(0.7, 0.65), iTime);
  vec3 trough = vec3(0.0, 0.15, 0.3);
  vec3 crest = vec3(0.7, 1.0, 0.95);
  color = vec4(mix(trough, crest, height), 1.0);
}
`;

const wave = `// A wave that fades as it spreads, from 0 to 0.6.
float wave(vec2 offset, float time) {
  float r = length(offset);
  return (1.0 + cos(70.0 * r - time)) / (3.3 + 4.0 * r);
}
`;

export const examples: readonly Example[] = [
  { title: 'Julia set (fragment)', sources: [{ name: 'julia.frag', text: julia }] },
  {
    title: 'Lit torus (vertex and fragment)',
    sources: [
      { name: 'torus.vert', text: torusVertex },
      { name: 'torus.frag', text: torusFragment },
    ],
  },
  { title: 'Zoom blur (OpenGL fragment)', sources: [{ name: 'blur.frag', text: blur }] },
  {
    title: 'Ripples (Shadertoy, with an include)',
    sources: [
      { name: 'ripples.frag', text: ripples },
      { name: 'wave.glsl', text: wave },
    ],
  },
  { title: 'Parallel sum (compute)', sources: [{ name: 'sum.comp', text: sum }] },
];
