/** Cooperative matrices against plain loops: as the front end gives them, optimised, and through the SPIR-V that we write. */
import { printShader } from '@tepui/nir';
import { Interpreter } from '@tepui/nir/interpreter';
import { describe, expect, it } from 'vitest';
import { compile } from './index.js';

// prettier-ignore
const extensions = [
  'KHR_memory_scope_semantics', 'NV_cooperative_matrix2', 'NV_cooperative_matrix', 'NV_integer_cooperative_matrix',
  'EXT_shader_explicit_arithmetic_types', 'EXT_buffer_reference', 'EXT_bfloat16', 'EXT_float_e4m3',
];
const source = (body, globals = '') => ({
  name: 'a.comp',
  text: `#version 460\n${extensions.map((name) => `#extension GL_${name} : require\n`).join('')}
    #define M(T, rows, columns, use) coopmat<T, gl_ScopeSubgroup, rows, columns, gl_MatrixUse##use>
    #define Sum(rows, columns) M(float, rows, columns, Accumulator)
    #define ROWS gl_CooperativeMatrixLayoutRowMajor
    #define COLUMNS gl_CooperativeMatrixLayoutColumnMajor
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer X { float x[]; }; layout(binding = 1) buffer R { float r[]; };
    ${globals}
    void main() { ${body} }`,
});
const build = (input, options) =>
  compile({ sources: [input], api: 'vulkan', target: 'spirv', validate: true, ...options }).shaders[0];

const x = Array.from({ length: 512 }, (_, i) => ((i * 37) % 23) - 9);
const range = (length) => [...Array(length).keys()];
const table = (rows, columns, element) => range(rows).flatMap((i) => range(columns).map((j) => element(i, j)));
const sum = (count, term) => range(count).reduce((total, k) => total + term(k), 0);

function expectResults(glsl, expected, specialization) {
  const spirv = { name: 'a.spv', bytes: build(glsl).code };
  const text = { name: 'a.nir', text: printShader(build(glsl, { target: 'nir', specialization }).nir) };
  const runs = [[glsl, { passes: 'specialize', stopAt: 'nir', specialization }], [spirv, { specialization }], [text]];
  for (const [input, options] of runs) {
    const buffers = [Float32Array.from(x), new Float32Array(expected.length)];
    const { nir } = build(input, { target: 'nir', ...options });
    new Interpreter(nir, { buffer: (_, binding) => new Uint8Array(buffers[binding].buffer) }).dispatch([1, 1, 1]);
    expect(
      [...buffers[1]].map((y) => y + 0),
      input.name,
    ).toEqual(expected.map((y) => y + 0));
  }
}

describe('a cooperative matrix', () => {
  it('multiplies, at a size that specialization decides', () => {
    const body = `
      M(float, 8, K, A) a; M(float, K, 4, B) b;
      coopMatLoad(a, x, 0, 16, ROWS); coopMatLoad(b, x, 200, 20, COLUMNS);
      Sum(8, 4) c = coopMatMulAdd(M(bfloat16_t, 8, K, A)(a), M(float16_t, K, 4, B)(b), one);
      coopMatStore(c, r, 0, 4, ROWS);`;
    const globals =
      'layout(constant_id = 0) const int half_ = 2; const int K = half_ * 2; const Sum(8, 4) one = Sum(8, 4)(1);';
    const expected = table(8, 4, (i, j) => 1 + sum(12, (k) => x[i * 16 + k] * x[200 + j * 20 + k]));
    expectResults(source(body, globals), expected, { 0: 6 });
  });

  it("multiplies in NVIDIA's first version", () => {
    const body = `
      fcoopmatNV<32, gl_ScopeSubgroup, 8, 8> a, b; coopMatLoadNV(a, x, 0, 8, false); coopMatLoadNV(b, x, 64, 8, true);
      icoopmatNV<8, gl_ScopeSubgroup, 8, 8> p = icoopmatNV<8, gl_ScopeSubgroup, 8, 8>(a), q = icoopmatNV<8, gl_ScopeSubgroup, 8, 8>(b);
      coopMatStoreNV(fcoopmatNV<32, gl_ScopeSubgroup, 8, 8>(coopMatMulAddNV(p, q, icoopmatNV<32, gl_ScopeSubgroup, 8, 8>(0))), r, 0, 8, false);`;
    expectResults(
      source(body),
      table(8, 8, (i, j) => sum(8, (k) => x[i * 8 + k] * x[64 + j * 8 + k])),
    );
  });

  it('saturates a sum of integers, and a conversion', () => {
    const body = `
      M(float, 4, 4, A) a; coopMatLoad(a, x, 0, 4, ROWS);
      M(int8_t, 4, 4, Accumulator) c = M(int8_t, 4, 4, Accumulator)(120);
      c = coopMatMulAdd(M(int8_t, 4, 4, A)(a), M(uint8_t, 4, 4, B)(2), c, gl_MatrixOperandsSaturatingAccumulation);
      coopMatStore(Sum(4, 4)(c), r, 0, 4, ROWS);
      M(floate4m3_t, 4, 4, A) small; saturatedConvertEXT(small, a * 512.0);
      coopMatStore(M(float, 4, 4, A)(small), r, 16, 4, ROWS);`;
    const sums = table(4, 4, (i) => Math.min(120 + sum(4, (k) => 2 * x[i * 4 + k]), 127));
    expectResults(source(body), [...sums, ...range(16).map((i) => Math.sign(x[i]) * 448)]);
  });

  it('has operators, elements, and a place in arrays, structures and calls', () => {
    const globals =
      'struct S { int n; Sum(5, 9) m[2]; }; Sum(5, 9) twice(Sum(5, 9) m, out int n) { n = m.length(); return m + m; }';
    const body = `
      S s; coopMatLoad(s.m[0], x, 0, 9, ROWS);
      s.m[1] = -twice(s.m[0], s.n) * s.m[0];
      S t = s;
      for (int i = 0; i < t.n; i++) t.m[1][i] += 3.0;
      t.m[1] -= x[0] < 0 ? 0.5 * t.m[0] : t.m[1];
      coopMatStore(t.m[1] / Sum(5, 9)(2), r, 0, 9, ROWS);`;
    expectResults(
      source(body, globals),
      range(45).map((i) => (-2 * x[i] * x[i] + 3 - x[i] / 2) / 2),
    );
  });

  it('passes through shared memory of another type, one matrix for each subgroup', () => {
    const body = `
      uint id = gl_LocalInvocationIndex, group = id / 32;
      spare[id] = 1; tile[id] = packHalf2x16(vec2(x[2 * id], x[2 * id + 1]));
      barrier();
      M(float16_t, 8, 8, A) a; coopMatLoad(a, tile, 32 * group, 4, COLUMNS);
      coopMatStore(M(float, 8, 8, A)(a) * float(spare[0]), r, 64 * group, 8, ROWS);`;
    expectResults(
      source(body, 'shared uint spare[64], tile[64];'),
      [0, 64].flatMap((at) => table(8, 8, (i, j) => x[at + j * 8 + i])),
    );
  });

  it('is reduced and mapped by functions, across a workgroup', () => {
    const globals = `
      #define W(rows, columns) coopmat<float, gl_ScopeWorkgroup, rows, columns, gl_MatrixUseAccumulator>
      float bias;
      float larger(const in float a, const in float b) { if (a > b) return a; return b; }
      int larger(const in int a, const in int b) { return 0; }
      float mixed(const in uint i, const in uint j, const in float a, const in float b, const in vec2 k) { return larger(a, b) + i * k.x + j * k.y + bias; }`;
    const body = `
      W(16, 8) m, most; W(8, 4) pooled; coopMatLoad(m, x, 0, 8, ROWS); bias = x[1];
      coopMatReduceNV(most, m, gl_CooperativeMatrixReduceColumnNV, larger);
      coopMatReduceNV(pooled, m, gl_CooperativeMatrixReduce2x2NV, larger);
      coopMatPerElementNV(m, m, mixed, most * 0.5, vec2(100, 1000));
      coopmat<float, gl_ScopeWorkgroup, 8, 16, gl_MatrixUseB> turned; coopMatTransposeNV(turned, m);
      coopMatStore(turned, r, 0, 8, COLUMNS); coopMatStore(pooled, r, 128, 4, ROWS);`;
    const most = (j) => Math.max(...range(16).map((i) => x[i * 8 + j]));
    expectResults(source(body, globals), [
      ...table(16, 8, (i, j) => Math.max(x[i * 8 + j], most(j) / 2) + i * 100 + j * 1000 + x[1]),
      ...table(8, 4, (i, j) => Math.max(...[0, 1, 8, 9].map((k) => x[i * 16 + j * 2 + k]))),
    ]);
  });
});

describe('a tensor', () => {
  it.each([
    ['Constant', (i, size) => (i >= 0 && i < size ? i : NaN)],
    ['ClampToEdge', (i, size) => Math.min(Math.max(i, 0), size - 1)],
    ['Repeat', (i, size) => (i + size) % size],
    ['MirrorRepeat', (i, size) => (i < size ? Math.abs(i) : 2 * size - 2 - i)],
  ])('is sliced under the clamp mode %s', (mode, wrap) => {
    const body = `
      const int mode = gl_CooperativeMatrixClampMode${mode}NV;
      tensorLayoutNV<2, mode> t = setTensorLayoutClampValueNV(createTensorLayoutNV(2, mode), floatBitsToUint(77.0));
      t = setTensorLayoutStrideNV(setTensorLayoutDimensionNV(t, 5, 6), 10, 1);
      Sum(8, 8) m; coopMatLoadTensorNV(m, x, 4, sliceTensorLayoutNV(t, -2, 8, 1, 8));
      coopMatStore(m, r, 0, 8, ROWS);`;
    expectResults(
      source(body),
      table(8, 8, (i, j) => x[4 + wrap(i - 2, 5) * 10 + wrap(j + 1, 6)] ?? 77),
    );
  });

  it('is transposed and clipped by a view', () => {
    const body = `
      tensorLayoutNV<2> t = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 8, 4);
      tensorViewNV<2, false, 1, 0> v = createTensorViewNV(2, false, 1, 0);
      Sum(4, 8) m = Sum(4, 8)(50); coopMatLoadTensorNV(m, x, 0, t, setTensorViewClipNV(v, 0, 3, 0, 8));
      tensorViewNV<1, true> flat_ = setTensorViewDimensionsNV(createTensorViewNV(1, true), 32);
      coopMatStoreTensorNV(m, r, 0, t, flat_);`;
    expectResults(
      source(body),
      table(4, 8, (i, j) => (i < 3 ? x[j * 4 + i] : 50)),
    );
  });

  it('is decoded by a function, block by block', () => {
    const globals = `
      layout(buffer_reference, std430, buffer_reference_align = 4) buffer Block { float scale; float q[4]; };
      float decode(const in Block b, const in uint block[2], const in uint within[2]) { return b.scale * b.q[within[1]] + block[0]; }`;
    const body = `
      tensorLayoutNV<2> t = setTensorLayoutDimensionNV(setTensorLayoutBlockSizeNV(createTensorLayoutNV(2), 1, 4), 6, 8);
      M(float, 6, 8, A) m; coopMatLoadTensorNV(m, x, 4, t, decode); coopMatStore(m, r, 0, 8, ROWS);`;
    const block = (i, j) => 4 + 5 * (i * 2 + (j >> 2));
    expectResults(
      source(body, globals),
      table(6, 8, (i, j) => x[block(i, j)] * x[block(i, j) + 1 + (j & 3)] + i),
    );
    expect(build(source(body, globals)).assembly()).not.toContain('Int64');
  });

  it('needs no arithmetic on bytes to read a block of them as words', () => {
    const globals = `
      #extension GL_EXT_shader_8bit_storage : require
      layout(buffer_reference, std430, buffer_reference_align = 4) buffer Bytes { uint8_t q[4]; };
      layout(buffer_reference, std430, buffer_reference_align = 4) buffer Word { float q; };
      float decode(const in Bytes b, const in uint block[2], const in uint within[2]) { return Word(b).q; }`;
    const body = `
      tensorLayoutNV<2> t = setTensorLayoutDimensionNV(setTensorLayoutBlockSizeNV(createTensorLayoutNV(2), 1, 4), 6, 8);
      M(float, 6, 8, A) m; coopMatLoadTensorNV(m, x, 4, t, decode); coopMatStore(m, r, 0, 8, ROWS);`;
    expectResults(
      source(body, globals),
      table(6, 8, (i, j) => x[4 + i * 2 + (j >> 2)]),
    );
    const assembly = build(source(body, globals)).assembly();
    expect(assembly).toContain('OpTypeForwardPointer');
    expect(assembly).not.toContain('OpCapability Int8');
  });
});

const pair =
  'float add(const in float a, const in float b) { return a + b; } float loose(float a, float b) { return a; }';
// prettier-ignore
it.each([
  ['', 'shared Sum(8, 8) m;', 'can only be the type of a global or local variable'],
  ['', 'layout(binding = 2) buffer B { Sum(8, 8) m; };', 'a block cannot hold'],
  ['coopmat<vec2, 3, 8, 8, 0> m;', '', "'coopmat' takes a type of number, scope, rows, columns, use"],
  ['int n = 8; Sum(n, 8) m;', '', 'must be a constant expression'],
  ['Sum(8, 8) a; Sum(8, 4) b = a;', '', "cannot convert 'coopmat<float, 3, 8, 8, 2>' to 'coopmat<float, 3, 8, 4, 2>'"],
  ['Sum(8, 8) a; a = a + 1.0;', '', "invalid operands to '+'"],
  ['Sum(8, 8) a; bool same = a == a;', '', "invalid operands to '=='"],
  ['M(bfloat16_t, 8, 8, A) a; a = a + a;', '', "invalid operands to '+'"],
  ['M(float, 8, 8, A) a; Sum(8, 8)(a);', '', 'only an accumulator can change its use'],
  ['M(float, 8, 4, A) a; M(float, 8, 8, B) b; Sum(8, 8) c; coopMatMulAdd(a, b, c);', '', 'M x K, K x N and M x N'],
  ['float own[64]; Sum(8, 8) m; coopMatLoad(m, own, 0, 8, ROWS);', '', "argument 2 of 'coopMatLoad' must be in a buffer or in shared memory"],
  ['Sum(8, 8) m; coopMatLoad(m, x, 0, 8, int(x[0]));', '', "argument 5 of 'coopMatLoad' must be a constant expression"],
  ['Sum(8, 8) m; coopMatLoad(m, x, 0);', '', "argument 4 of 'coopMatLoad' is missing"],
  ['Sum(8, 8) m; coopMatStore(m, y, 0, 8, ROWS);', 'layout(binding = 2) readonly buffer Y { float y[]; };', "'readonly'"],
  ['Sum(8, 8) m; coopMatReduceNV(m, m, 1, loose);', pair, "must all be 'const in'"],
  ['Sum(8, 8) m; coopMatReduceNV(m, m, 4, add);', pair, 'half the rows'],
  ['Sum(8, 8) m; coopMatPerElementNV(m, m, add);', pair, 'must take (uint, uint, float) and return float'],
  ['tensorViewNV<2, false, 1, 1> v;', '', 'a permutation'],
  ['createTensorLayoutNV(6);', '', 'from 1 to 5'],
])('refuses %s%s', (body, globals, message) => expect(() => build(source(body, globals))).toThrow(message));

it.each(['rdna3', 'vc4'])('%s refuses them by name', (target) => {
  expect(() => build(source('coopMatStore(Sum(8, 8)(0), r, 0, 8, ROWS);'), { target })).toThrow(
    `the ${target} target has no cooperative matrices`,
  );
});
