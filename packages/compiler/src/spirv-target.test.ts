import { Interpreter } from '@tepui/nir/interpreter';
import { disassemble, readModule } from '@tepui/spirv';
import { describe, expect, it } from 'vitest';
import { compile } from './index.js';

const toSpirv = (name, text, options) =>
  compile({ sources: [{ name, text }], target: 'spirv', validate: true, ...options });
const assemblyOf = (name, text, options) => disassemble(readModule(toSpirv(name, text, options).shaders[0].code));

/** Runs a compute shader's SPIR-V, read back, on a buffer of `words` at binding 0. */
function run(globals, body, words, options = {}) {
  const text = `#version 450
    layout(local_size_x = 1) in;
    layout(binding = 0, std430) buffer Data { int v[]; };
    ${globals}
    void main() { ${body} }`;
  const { code } = toSpirv('test.comp', text, { api: 'vulkan', optimize: options.optimize }).shaders[0];
  const { specialization } = options;
  const [{ nir }] = compile({ sources: [{ name: 'test.spv', bytes: code }], target: 'nir', specialization }).shaders;
  const data = Int32Array.from(words);
  new Interpreter(nir, { buffer: () => new Uint8Array(data.buffer) }).dispatch([1, 1, 1]);
  return [...data];
}

describe.each([true, false])('SPIR-V output, with optimize %s,', (optimize) => {
  it('keeps the paths through loops, and the values that merge', () => {
    const body = `int a = 1, b = 2;
      for (int i = 0; ; i++) {
        if (i == v[0]) break;
        if (i == 1) { a += 10; continue; }
        if (v[1] == i) { v[2] = -1; return; }
        int t = a; a = b; b = t;
      }
      v[2] = a; v[3] = b;`;
    expect(run('', body, [3, 9, 0, 0], { optimize })).toEqual([3, 9, 1, 12]);
    expect(run('', body, [3, 2, 0, 0], { optimize })).toEqual([3, 2, -1, 0]);
  });

  it('keeps the order of matrix products and of a cross product', () => {
    const body = `mat2 m = mat2(v[0], v[1], v[2], v[3]); vec2 p = vec2(v[4], v[5]);
      ivec4 r = ivec4(m * p, p * m); ivec3 c = ivec3(cross(vec3(p, v[0]), vec3(m[1], v[1])));
      v[0] = r.x; v[1] = r.y; v[2] = r.z; v[3] = r.w; v[4] = c.x; v[5] = c.z;`;
    expect(run('', body, [1, 2, 3, 4, 5, 6], { optimize })).toEqual([23, 34, 17, 39, 8, 2]);
  });

  it('keeps the contents of a table, and of one that is read while it is filled', () => {
    const body = `int filled[3]; filled[0] = 4; filled[1] = 5; filled[2] = 6; v[2] = filled[v[0]];
      filled[1] = 7; v[1] = table[v[0]][v[1]] + filled[v[0]];`;
    const globals = 'const ivec2 table[2] = { ivec2(10, 20), ivec2(30, 40) };';
    expect(run(globals, body, [1, 0, 0], { optimize })).toEqual([1, 37, 5]);
  });

  it('leaves specialization constants to the driver', () => {
    const globals = 'layout(constant_id = 7) const int n = 2; shared int table[n + 1];';
    const body = 'table[n] = table.length(); v[0] = table[n] * n;';
    expect(run(globals, body, [0], { optimize })).toEqual([6]);
    expect(run(globals, body, [0], { optimize, specialization: { 7: 5 } })).toEqual([30]);
    expect(() => run(globals, body, [0], { optimize, specialization: { 7: 2 ** 32 } })).toThrow('cannot be 4294967296');
  });
});

describe('SPIR-V output', () => {
  it.each([
    ['normalize(a)', 'Normalize'],
    ['vec3(distance(a, b))', 'Distance'],
    ['cross(a, b)', 'Cross'],
    ['reflect(a, b)', 'Reflect'],
    ['smoothstep(1.0, 3.0, a)', 'SmoothStep'],
    ['(m * vec4(a, 1)).xyz', 'OpMatrixTimesVector'],
    ['(vec4(a, 1) * m).xyz', 'OpVectorTimesMatrix'],
  ])('has one instruction for %s', (expression, instruction) => {
    const text = `#version 450
      layout(binding = 0) uniform U { mat4 m; };
      layout(location = 0) in vec3 a; layout(location = 1) in vec3 b; layout(location = 0) out vec3 result;
      void main() { result = ${expression}; }`;
    expect(assemblyOf('test.frag', text, { api: 'vulkan' })).toContain(` ${instruction} `);
  });

  it('does not make a clamp of bounds that may cross', () => {
    const text =
      '#version 450\nlayout(location = 0) in vec3 a; void main() { gl_FragDepth = min(max(a.x, a.y), a.z); }';
    expect(assemblyOf('test.frag', text)).not.toContain('Clamp');
  });

  it("keeps a Vulkan shader's names, bindings and locations", () => {
    const text = `#version 450
      layout(set = 2, binding = 5) uniform sampler2D albedo;
      layout(location = 3) in vec2 uv; layout(location = 4) flat in int unused; layout(location = 0) out vec4 color;
      void main() { color = texture(albedo, uv); }`;
    const assembly = assemblyOf('test.frag', text);
    for (const line of ['%albedo DescriptorSet 2', '%albedo Binding 5', '%uv Location 3', '%unused Flat']) {
      expect(assembly).toContain(`OpDecorate ${line}`);
    }
  });

  it('puts loose uniforms and counters where reflection says', () => {
    const text = `#version 430
      struct Light { sampler2D map; bool on; };
      uniform float gain; uniform Light light; layout(binding = 3, offset = 4) uniform atomic_uint hits;
      out vec4 color;
      void main() { color = light.on ? texture(light.map, vec2(gain)) : vec4(atomicCounterDecrement(hits)); }`;
    const { reflection, shaders } = toSpirv('test.frag', text);
    const assembly = shaders[0].assembly();
    const { block } = reflection.resources.find(({ holds }) => holds === 'loose-uniforms');
    expect(block.members.map(({ name }) => name)).toEqual(['gain', 'light.on']);
    expect(assembly).toContain(`OpMemberDecorate %LooseUniforms 1 Offset ${block.members[1].offset}`);
    const bindings = [...assembly.matchAll(/Binding (\d+)/g)].map((match) => Number(match[1]));
    expect(bindings.sort()).toEqual(reflection.resources.map(({ binding }) => binding).sort());
    expect(assembly).toMatch(/OpAtomicIDecrement.*\n.*OpISub/);
  });

  it('has a control shader for a program that tessellates without one', () => {
    const text = '#version 400\nlayout(quads) in; in vec4 corner[]; void main() { gl_Position = corner[3]; }';
    const { shaders } = toSpirv('test.tese', text, { targetOptions: { patch: { vertices: 4, innerLevels: [7, 7] } } });
    expect(shaders.map(({ stage }) => stage)).toEqual(['tess-control', 'tess-eval']);
    expect(shaders[0].assembly()).toMatch(/OutputVertices 4[^]*OpDecorate %corner Location 0[^]*OpConstant %\d+ 7/);
  });

  it('refuses the options of another target', () => {
    const options = { targetOptions: { setLayouts: [] } };
    expect(() => toSpirv('test.frag', 'void main() {}', options)).toThrow("targetOptions has no 'setLayouts'");
  });

  it('writes a table as one constant', () => {
    const text = '#version 450\nuniform int i; out float f; void main() { f = float[](3., 1., 4., 1., 5.)[i]; }';
    expect(assemblyOf('test.frag', text).match(/OpStore/g)).toHaveLength(1);
  });

  it('packs OpenGL varyings that take too many locations', () => {
    const sources = [
      { name: 'a.vert', text: '#version 450\nout float a[99]; out vec2 b; void main() { a[gl_VertexID] = b.y = 1; }' },
      {
        name: 'a.frag',
        text: '#version 450\nin float a[99]; in vec2 b; out float f; void main() { f = a[98] + b.y; }',
      },
    ];
    for (const shader of compile({ sources, target: 'spirv', validate: true }).shaders) {
      expect(shader.assembly()).toMatch(/%vertex0 Location 0[^]*OpConstant %\w+ 26\n.*OpTypeArray/);
    }
  });

  it('spreads a comparison as the depth texture mode says', () => {
    const text = 'uniform sampler2DShadow map; void main() { gl_FragDepth = shadow2D(map, vec3(0.5)).a; }';
    const [{ set, binding }] = toSpirv('test.frag', text).reflection.resources;
    const depthSwizzles = [{ set, binding, index: 0, swizzle: '000r' }];
    expect(assemblyOf('test.frag', text, { targetOptions: { depthSwizzles } })).toMatch(
      /(%\w+) = OpImageSampleDref.*\n *OpStore %\w+ \1\n/,
    );
  });

  it('takes a vector of constants and undefined components', () => {
    expect(run('', 'ivec2 x; x.y = 3; ivec2 y = x + v[0]; v[1] = y.y;', [4, 0])).toEqual([4, 7]);
  });

  it('has no constant index out of bounds', () => {
    const text = '#version 450\nuniform vec4 table[4]; out vec4 color; void main() { int i = -1; color = table[i]; }';
    expect(assemblyOf('test.frag', text)).not.toContain(' -1');
  });
});
