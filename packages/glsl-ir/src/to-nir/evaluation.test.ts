import { FloatControls } from '@tepui/nir';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { instructionsOf, run, translate } from './test-support/run-glsl.js';

const noisy = 'bool yes(int x) { put(x); return true; } bool no(int x) { put(x); return false; }';

describe('expressions', () => {
  it('short-circuits && and ||, but not ^^', () => {
    expect(run('no(1) && yes(2); yes(3) || yes(4); yes(5) && no(6) || yes(7); yes(8) ^^ yes(9);', noisy)).toEqual([
      1, 3, 5, 6, 7, 8, 9,
    ]);
  });

  it('evaluates one arm of ?:, of any type', () => {
    const globals = 'struct S { int x; }; S make(int x) { put(x); return S(x); }';
    expect(run('put((one > 0 ? make(1) : make(2)).x); zero > 0 ? put(3) : put(4);', globals)).toEqual([1, 1, 4]);
  });

  it("evaluates an l-value's side effects once", () => {
    const body =
      'int a[3] = int[](10, 20, 30); int i = zero; a[i++] += 5; a[i++]++; put(i); put(a[0]); put(a[1]); put(a[2]);';
    expect(run(body)).toEqual([2, 15, 21, 30]);
  });

  it('writes through swizzles, and through an index into a swizzle', () => {
    const body =
      'vec4 v = vec4(0); v.wx = vec2(1, 2); v.zyx[one] = 3.0; v.wzy.yx += 4.0; for (int i = 0; i < 4; i++) put(v[i]);';
    expect(run(body)).toEqual([2, 3, 4, 5]);
  });

  it('compares aggregates by value, the left as it was before the right ran', () => {
    const body = `float a[2] = float[](0.0, one); float b[2] = float[](-0.0, 1.0);
      put(int(a == b)); put(int(a == (a = float[](5.0, 5.0))));`;
    expect(run(body)).toEqual([1, 0]);
  });

  it('reads an array whole before it assigns to it', () => {
    expect(run('int a[2] = int[](one, 2); a = int[](a[1], a[0]); put(a[0]); put(a[1]);')).toEqual([2, 1]);
  });

  it('multiplies matrices and vectors in either order', () => {
    const body = `mat3x2 m = mat3x2(one, 2, 3, 4, 5, 6);
      put((m * vec3(1, 10, 100)).y); put((vec2(1, 10) * m).z); put((m * transpose(m))[one][0]); put(mat3(m)[2][2]);`;
    expect(run(body)).toEqual([642, 65, 44, 1]);
  });

  it('translates a sum of 20,000 terms', () => {
    expect(run(`int x = one; put(${Array(20_000).fill('x').join(' + ')});`)).toEqual([20_000]);
  });
});

describe('calls', () => {
  it('copies arguments in and out, so that they do not alias', () => {
    const globals = 'int g; void f(inout int a, out int b) { g = 100; b = a + 1; a += 10; }';
    expect(run('g = one; int h; f(g, h); put(g); put(h);', globals)).toEqual([11, 2]);
  });

  it('fixes where an out argument goes before the call, and converts on the way back', () => {
    const globals = 'int i = 0; void f(out ivec2 v) { i = 1; v = ivec2(-7, 8); }';
    expect(
      run('vec3 a[2] = vec3[](vec3(0), vec3(0)); f(a[i].zx); put(a[0].x); put(a[0].z); put(a[1].x);', globals),
    ).toEqual([8, -7, 0]);
  });

  it('calls the subroutine that the uniform selects', () => {
    const globals = `subroutine int Kind(int x); subroutine uniform Kind chosen;
      layout(index = 1) subroutine(Kind) int twice(int x) { return 2 * x; }
      layout(index = 0) subroutine(Kind) int next(int x) { return x + 1; }`;
    expect(run('put(chosen(10));', globals, { api: 'opengl' })).toEqual([11]);
  });
});

describe('statements', () => {
  it("runs a for loop's step, and a do loop's test, after continue", () => {
    const body = `for (int i = zero; i < 4; i++) { if (i == 1) continue; put(i); }
      int j = zero; do { if (j >= 1) continue; put(10 + j); } while (++j < 3); put(j);`;
    expect(run(body)).toEqual([0, 2, 3, 10, 3]);
  });

  it('falls through the cases of a switch, and into a default in the middle', () => {
    const body = `for (int i = zero; i < 5; i++)
      switch (i) { case 0: put(0); default: put(9); case 1: case 2: put(1); break; put(8); case 3: put(3); }`;
    expect(run(body)).toEqual([0, 9, 1, 1, 1, 3, 9, 1]);
  });

  it('breaks out of a switch, and continues the loop around two of them', () => {
    const body = `for (int i = zero; i < 4; i++) {
        switch (i / 2) {
          case 0: switch (i) { case 0: if (one < 0) break; continue; } if (one > 0) break; put(7);
          case 1: if (i == 2) break; put(8);
        }
        put(i);
      }`;
    expect(run(body)).toEqual([1, 2, 8, 3]);
  });

  it('runs a switch of any shape from the case that matches to the first jump', () => {
    const ends = ['', '', 'break;', 'continue;', 'if (one > 0) break;', 'if (one < 0) break;'];
    const jumps = (end) => end !== '' && !end.includes('<');
    const shapes = fc.array(fc.constantFrom(...ends), { minLength: 1, maxLength: 40, size: 'max' });
    const check = (shape, defaultAt) => {
      const cases = shape.map((end, i) => `${i === defaultAt ? 'default' : `case ${i}`}: put(${i}); ${end}`);
      const expected = [];
      for (let selector = 0; selector <= shape.length; selector++) {
        let at = selector < shape.length ? selector : defaultAt;
        for (; at < shape.length && expected.push(at) && !jumps(shape[at]); at++);
        if (shape[at] !== 'continue;') expected.push(-1);
      }
      const body = `for (int i = zero; i <= ${shape.length}; i++) { switch (i) { ${cases.join(' ')} } put(-1); }`;
      expect(run(body)).toEqual(expected);
    };
    fc.assert(fc.property(shapes, fc.nat(40), check), { seed: 1, numRuns: 100 });
  });

  it('takes one branch of 2,000, and tests no later one', () => {
    const chain = Array.from({ length: 2000 }, (_, i) => `if (++tests > 0 && x <= ${i}) put(${i});`).join(' else ');
    expect(run(`int tests = 0; int x = 1500 * one; ${chain} else put(-1); put(tests);`)).toEqual([1500, 1501]);
  });
});

describe('qualifiers', () => {
  it('makes exact what feeds a precise or invariant variable, and nothing else', () => {
    const shader = translate(
      `#version 450
      in float a; out float loose; out float tight; invariant gl_Position;
      float f(float x) { return sqrt(x); }
      void main() { float t = sin(a); loose = cos(t); gl_Position = vec4(f(t)); precise float p = exp2(a); tight = log2(p); }`,
      'test.vert',
    );
    const exact = instructionsOf(shader).filter(
      (instr) => instr.kind === 'alu' && instr.controls & FloatControls.exact,
    );
    expect(exact.map(({ op }) => op.name).filter((name) => name !== 'mov')).toEqual(['fsin', 'fexp2', 'fsqrt']);
  });

  it("makes exact a function whose result is 'precise'", () => {
    const text = `#version 450
      in float a; precise float f() { return sqrt(a); }
      void main() { gl_Position = vec4(cos(f())); }`;
    const exact = instructionsOf(translate(text, 'test.vert')).filter(
      (instr) => instr.kind === 'alu' && instr.controls & FloatControls.exact,
    );
    expect(exact.map(({ op }) => op.name)).toEqual(['fsqrt']);
  });

  it('takes the bounding box of a patch as an ordinary output', () => {
    const text = '#version 320 es\nlayout(vertices = 1) out; void main() { gl_BoundingBox[1] = vec4(1); }';
    expect(translate(text, 'test.tesc').variables).toMatchObject([{ mode: 'output', patch: true, builtin: undefined }]);
  });

  it('rotates within a subgroup, and adds floats atomically', () => {
    const header =
      '#extension GL_KHR_shader_subgroup_rotate : require\n#extension GL_EXT_shader_atomic_float : require';
    const options = { header, lanes: 2 };
    expect(run('put(subgroupClusteredRotate(gl_LocalInvocationIndex, 1u, 2u));', '', options)).toEqual([1, 0]);
    expect(run('sum = 1.0; put(atomicAdd(sum, 0.5));', 'shared float sum;', options)).toEqual([1, 1.5]);
  });

  it('computes with specialization constants, and with lengths that depend on them', () => {
    const globals = 'layout(constant_id = 3) const int n = 4; const int m = n * 2 + 1; shared int s[m];';
    expect(run('put(m); put(s.length());', globals)).toEqual([9, 9]);
    const shader = translate(
      `#version 450\nlayout(local_size_x = 1) in; ${globals} void main() { s[0] = s.length(); }`,
    );
    expect(shader.info.specConstants).toEqual([{ id: 3, name: 'n', type: 'int', value: '4' }]);
    expect(instructionsOf(shader).some(({ op }) => op?.name === 'load_spec_constant')).toBe(true);
  });
});
