import { compile } from '@tepui/compiler';
import { createI965Device, createNirDevice } from '@tepui/simulator';
import { describe, expect, test } from 'vitest';
import { runTest } from './run-test.js';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const header = '#version 450\nuniform sampler2D s[2];\nuniform ivec4 u[110];\n';

/** `body` makes a colour `c` from `n`, which differs from one vertex or pixel to the next. */
function sourcesFor(stage, body) {
  const own = (n) => `int n = ${n}; vec4 c = vec4(0); ${body}`;
  return [
    `${header}in vec4 piglit_vertex; out vec4 v;
     void main() { gl_Position = piglit_vertex; ${stage === 'vertex' ? `${own('gl_VertexID * 3 + 1')} v = c;` : ''} }`,
    `${header}in vec4 v; out vec4 o;
     void main() { ${stage === 'vertex' ? 'o = v;' : `${own('int(gl_FragCoord.x) + 3 * int(gl_FragCoord.y) & 15')} o = c;`} }`,
  ];
}

function picture(device, [vertex, fragment]) {
  const uniforms = times(110, (i) => `uniform ivec4 u[${i}] ${i} ${3 * i + 1} ${200 - i} 7`);
  const used = [vertex, fragment].map((text) => text.slice(header.length)).join();
  const text = `[require]\nGLSL >= 4.50\nSIZE 10 6\n[vertex shader]\n${vertex}\n[fragment shader]\n${fragment}\n[test]
${used.includes('u[') ? uniforms.join('\n') : ''}
${used.includes('s[') ? 'texture rgbw 0 (8, 8)\ntexture miptree 1\ntexparameter 2D min nearest_mipmap_nearest\nuniform int s[0] 0\nuniform int s[1] 1' : ''}
clear color 0 0 1 1\nclear\ndraw rect -1 -1 2 2`;
  const { message, framebuffer } = runTest({ name: 'case.shader_test', text }, { device, validate: true });
  expect(message).toBeUndefined();
  return framebuffer.levels[0];
}

function expectSamePicture(sources) {
  const [expected, actual] = [createNirDevice(), createI965Device()].map((device) => picture(device, sources));
  expect(new Set(new Uint32Array(expected.slice().buffer)).size).toBeGreaterThan(1);
  expect(actual.findIndex((byte, i) => Math.abs(byte - expected[i]) > 1)).toBe(-1);
}

const compiled = ([vertex, fragment], options = {}) =>
  compile({
    sources: [
      { name: 'a.vert', text: vertex },
      { name: 'a.frag', text: fragment },
    ],
    api: 'opengl',
    target: 'i965',
    ...options,
  }).shaders;

const crowded = `${times(130, (i) => `int a${i} = n + ${i};`).join(' ')}
  for (int i = 0; i < n % 4; i++) { ${times(130, (i) => `a${i} ^= a${(i + 1) % 130} + i;`).join(' ')} }
  c = vec4((${times(130, (i) => `a${i}`).join(' + ')}) & 255) / 255.0;`;

describe.each(['vertex', 'fragment'])('a %s shader draws what the interpreter does', (stage) => {
  test.each(
    Object.entries({
      'with spills in a divergent loop': crowded,
      'with an array in scratch memory': `vec3 a[40]; for (int i = 0; i < 40; i++) a[i] = vec3(i, n, 9) / 40.0;
        if (n > 2) a[n].yz = vec2(0.5); c.xyz = a[n] * 0.5 + a[n + 7 & 31] * 0.5;`,
      'with more uniforms than are pushed': `ivec4 sum = u[n]; ${times(110, (i) => `sum = sum.yzwx + u[${i}];`).join(' ')} c = vec4(sum & 255) / 255.0;`,
      'with a header in a branch, where other channels have values': `c = vec4(n, n + 1, n + 2, n + 3) / 20.0;
        if (n % 2 == 1) c = textureLodOffset(s[0], c.xy, 0.0, ivec2(3, -2)); else c = sqrt(c.wzyx) * sin(c);`,
      'with gradients, which SIMD16 sends in halves':
        'if (n != 4) c = textureGrad(s[1], vec2(0.4), vec2(n, 0) / 19.0, vec2(0));',
      'with a table of constants': `const vec3 t[40] = vec3[](${times(40, (i) => `vec3(${i}, ${(i * 7) % 40}, 3) / 40.0`)}); c.xyz = t[n] * t[n + 9].yzx;`,
      'with an array of samplers': 'c = textureLod(s[u[1].x], vec2(0.3), float(n % 4)) * 0.7;',
      'with exponents that span all floats':
        'c.xy = vec2(ldexp(3e38, -246 - 20 * n) * 1e37, ldexp(2e-38, 247 + n) > 3e38 ? 1 : 0);',
      'with wide products':
        'uint high, low; if (n != 7) umulExtended(uint(n) * 0x9e3779b9u, 0xdeadbeefu, high, low); else high = low = 5u; c = unpackUnorm4x8(high ^ low);',
      'with a `continue`, and a test at the end of the loop':
        'int i = 0; do { if ((i + n) % 3 == 0) continue; c += 0.07; } while (++i < n);',
    }),
  )('%s', (_, body) => expectSamePicture(sourcesFor(stage, body)));
});

test.each([
  'for (int i = 0; ; i++) { if (n % 2 == 0) { if (i == 3) discard; } else if (i == n) break; c += 0.06; }',
  'if (n % 3 == 0) discard; c = vec4(dFdxFine(float(n * n)), dFdyFine(float(n * n)), 0, 0) / 64.0;',
])('a discarded fragment leaves its loop, and still serves derivatives: %s', (body) => {
  expectSamePicture(sourcesFor('fragment', body));
});

test('an offset in a rectangle texture goes into the coordinate, and not to the sampler', () => {
  const text = `[require]\nGLSL >= 4.50\nSIZE 4 4\n[vertex shader passthrough]\n[fragment shader]
uniform sampler2DRectShadow s; out vec4 color;
void main() { vec3 at = vec3(14.5, 1.5, 0.5); color = vec4(texture(s, at), textureOffset(s, at, ivec2(3, 0)), 0, 1); }
[test]\ntexture shadowRect 0 (32, 32)\ndraw rect -1 -1 2 2\nprobe all rgba 1 0 0 1`;
  expect(runTest({ name: 'case.shader_test', text }, { device: createI965Device() }).message).toBeUndefined();
});

test('a texture and a sampler that share an index use only the descriptors that both arrays have', () => {
  const text = `#version 450
    layout(binding = 0) uniform texture2D t[4]; layout(binding = 1) uniform sampler s[2];
    layout(location = 0) flat in int i; layout(location = 0) out vec4 color;
    void main() { color = texture(sampler2D(t[i], s[i]), vec2(0.5)); }`;
  const [{ launch }] = compile({ sources: [{ name: 'a.frag', text }], api: 'vulkan', target: 'i965' }).shaders;
  expect(launch.samplers.map(({ index }) => index)).toEqual([0, 1]);
});

test('a shader that spills has no SIMD16 kernel, and nor has one whose driver wants none', () => {
  const widths = (shader) => shader.launch.kernels.map(({ width }) => width);
  const [vertex, fragment] = compiled(sourcesFor('fragment', crowded));
  expect([widths(vertex), widths(fragment)]).toEqual([[8], [8]]);
  expect(fragment.statistics.spills).toBeGreaterThan(0);
  const plain = sourcesFor('fragment', 'c.x = n;');
  expect(widths(compiled(plain)[1])).toEqual([8, 16]);
  expect(widths(compiled(plain, { targetOptions: { simd16: false } })[1])).toEqual([8]);
});

test('blocks are lowered on GLSL IR for GLSL, and on NIR for SPIR-V', () => {
  const text = `#version 450
    layout(local_size_x = 4) in; layout(binding = 0) buffer B { uint data[]; }; shared uint sum;
    void main() { atomicAdd(sum, data[gl_LocalInvocationIndex]); barrier(); data[0] = sum; }`;
  const glsl = [{ name: 'a.comp', text }];
  const spirv = [{ name: 'a.spv', bytes: compile({ sources: glsl, target: 'spirv' }).shaders[0].code }];
  const lowersEarly = (sources) => {
    const names = [];
    const { shaders } = compile({
      sources,
      target: 'i965',
      aroundPass: (pass, _, run) => (names.push(pass.name), run()),
    });
    expect(shaders[0].assembly()).toMatch(/gateway.*\n.*wait/);
    return names.includes('lower-ubo-reference');
  };
  expect([lowersEarly(glsl), lowersEarly(spirv)]).toEqual([true, false]);
});

test('a vector is put together by the write masks of the instructions that make its parts', () => {
  const [vertex] = compiled([
    '#version 330\nin vec4 p, q; void main() { gl_Position = vec4(p.zw * q.xy, dot(p, q), p.x + q.x); }',
    '#version 330\nvoid main() {}',
  ]);
  expect(
    vertex
      .assembly()
      .match(/\w+\(8\) g\d+<1>\.[xyzw]+/g)
      .map((text) => text.replace(/\(.*>/, '')),
  ).toEqual(['mul.xy', 'dp4.z', 'add.w']);
});

test.each([
  ['c.x = float(double(n) * 0.1lf);', 'has no 64-bit values'],
  ['c.x = gl_SampleID;', 'does not tell a shader which sample'],
])('%s is refused with a reason', (body, reason) => {
  expect(() => compiled(sourcesFor('fragment', body))).toThrow(`the i965 target ${reason}`);
});

test.each([
  ['green', 'texture(s[0], at)', '0 1 0 1'],
  ['green', 'texture(s[1], at)', '1 1 0 1'],
  ['green', 'texture(s[which], at)', '1 1 0 1'],
  ['green', 'texture(s[which - 1], at)', '0 1 0 1'],
  ['alpha', 'texelFetch(s[1], ivec2(7, 0), 0)', '1 1 0 1'],
  ['green', 'textureGather(s[1], at, 0)', '1 1 1 1'],
  ['alpha', 'textureGather(s[1], at, 0)', '1 1 1 1'],
  ['alpha', 'textureGather(s[1], at, 2)', '0 0 0 0'],
  ['alpha', 'vec4(textureSize(s[1], 0) / 8, 0, 0)', '1 1 0 0'],
])('a view that reads red from %s is compiled into %s', (source, expression, expected) => {
  const text = `[require]\nGLSL >= 4.50\nSIZE 4 4\n[vertex shader passthrough]\n[fragment shader]
layout(binding = 0) uniform sampler2D s[2]; uniform int which = 1; out vec4 color;
void main() { vec2 at = vec2(0.75, 0.25); color = ${expression}; }
[test]\ntexture rgbw 0 (8, 8)\ntexture rgbw 1 (8, 8)\ntexparameter 2D swizzle_r ${source}
draw rect -1 -1 2 2\nprobe all rgba ${expected}`;
  const options = { device: createI965Device(), validate: true };
  expect(runTest({ name: 'case.shader_test', text }, options).message).toBeUndefined();
});
