/** Programs that between them give work to every pass that a target needs. Not every target takes every one. */
const glsl = (body: string, ...extensions: string[]) =>
  ['#version 460', ...extensions.map((name) => `#extension GL_${name} : require`), body].join('\n');

const vertex = glsl('in vec4 p; out vec4 v; void main() { gl_Position = v = p; }');
const fragment = glsl('in vec4 v; out vec4 c; void main() { c = v; }');

export const demandingPrograms: Record<string, Record<string, string>> = {
  arithmetic: {
    'a.vert': glsl(`in vec4 p[2]; uniform int n; uniform sampler2D t; noperspective out vec4 v[2]; vec4 sum = vec4(1);
      vec4 twice(vec4 x) { if (x.x < 0) return x; return 2 * x; }
      void main() {
        vec4 local[2] = p;
        for (int i = 0; i < n; i++) { sum += twice(local[i % n] + p[i]) + texture(t, sum.xy); v[i] = sum; }
        if (n > 3) gl_Position = mix(sum, pow(sum, p[0]), mod(sum.x, 3.0) / sum.y) + n / 7 + packUnorm4x8(sum);
      }`),
    'a.frag': glsl('noperspective in vec4 v[2]; out vec4 c; void main() { c = v[int(gl_FragCoord.x)] + dFdx(v[0]); }'),
  },
  sampling: {
    'a.frag': glsl(`in vec4 v; out vec4 c; uniform sampler2D t; uniform sampler2DRect r; uniform samplerCube cube;
      void main() {
        if (v.x < 0) discard;
        c = textureProj(t, v) + texture(r, v.xy) + textureGrad(cube, v.xyz, v.yzw, v.zwx);
      }`),
  },
  memory: {
    'a.comp': glsl(
      `layout(local_size_x = 64) in; layout(constant_id = 0) const int n = 2; shared uint s[64] = {};
      layout(binding = 0) buffer B { uint u[4]; int64_t wide; bfloat16_t small; } b;
      layout(binding = 1) uniform sampler2D t[4]; layout(binding = 2, r32f) uniform image2D image;
      const ivec2 offsets[4] = { ivec2(0), ivec2(1), ivec2(2), ivec2(3) };
      void main() {
        uint i = gl_GlobalInvocationID.x, large[80];
        large[i] = s[i] + subgroupShuffleUp(i, 1) + gl_SubgroupLtMask.x + uint(subgroupAllEqual(i));
        b.u[0] = large[b.u[n]] / i;
        b.wide *= b.wide + int64_t(i);
        imageAtomicAdd(image, ivec2(i), textureGatherOffsets(t[nonuniformEXT(i)], vec2(i), offsets).x + float(b.small));
      }`,
      ...['ballot', 'vote', 'shuffle_relative'].map((kind) => `KHR_shader_subgroup_${kind}`),
      ...['nonuniform_qualifier', 'shader_atomic_float', 'null_initializer', 'bfloat16'].map((name) => `EXT_${name}`),
      'ARB_gpu_shader_int64',
    ),
  },
  counters: {
    'a.vert': vertex,
    'a.frag': glsl(`layout(binding = 0) uniform atomic_uint n; out vec4 c;
      void main() { c = vec4(atomicCounterIncrement(n) + gl_PrimitiveID); }`),
  },
  stages: {
    'a.vert': vertex,
    'a.tesc': glsl(`layout(vertices = 3) out; in vec4 v[]; out vec4 w[];
      void main() { w[gl_InvocationID] = v[gl_InvocationID]; gl_TessLevelOuter[gl_InvocationID] = 2; }`),
    'a.tese': glsl('layout(triangles) in; in vec4 w[]; void main() { gl_Position = w[0] * gl_TessCoord.x; }'),
    'a.geom': glsl(`layout(triangles) in; layout(points, max_vertices = 1) out; out vec4 v; uniform int n;
      void main() { v = gl_in[n].gl_Position; gl_Position[n] = 1; EmitVertex(); }`),
    'a.frag': fragment,
  },
  varyings: {
    'a.vert': glsl('in vec4 p; out float v[40]; void main() { gl_Position = p; v[39] = p.x; }'),
    'a.frag': glsl('in float v[40]; out vec4 c; void main() { c = vec4(v[39]); }'),
  },
};
