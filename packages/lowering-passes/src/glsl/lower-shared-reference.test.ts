import { describe, expect, it } from 'vitest';
import { runLowered, zeros } from './test-support/run-lowered.js';

/** `results` has `count` elements, and `one` is no constant. */
function run(globals, body, count) {
  const source = `layout(binding = 0) buffer Out { int one; int results[]; };\n${globals}\nvoid main() { ${body} }`;
  const { words, shader } = runLowered(source, [[[1, ...zeros(count)]]]);
  return { results: words[0][0].slice(1), size: shader.info.sharedSize };
}

describe('lower-shared-reference', () => {
  it.each([
    ['Add', 'int', '6', 2],
    ['Min', 'int', '6', -4],
    ['Min', 'uint', '6u', 6],
    ['Max', 'int', '6', 6],
    ['Max', 'uint', '6u', -4],
    ['And', 'int', '6', 4],
    ['Or', 'uint', '6u', -2],
    ['Xor', 'int', '6', -6],
    ['Exchange', 'uint', '6u', 6],
    ['CompSwap', 'int', '-4, 6', 6],
    ['CompSwap', 'uint', '6u, 7u', -4],
  ])('lowers atomic%s on %s through arrays, structures and a swizzle', (operation, type, operands, expected) => {
    const globals = `struct S { float pad; ${type[0]}vec3 v[2]; }; shared bool before; shared S s[2];`;
    const body = `s[1].v[1] = ${type[0]}vec3(1, 2, -4);
      results[0] = int(atomic${operation}(s[one].v[one].z, ${operands}));
      results[1] = int(s[1].v[1][2]); results[2] = int(s[1].v[1].y);`;
    expect(run(globals, body, 3).results).toEqual([-4, expected, 2]);
  });

  it('aligns each variable, and reports the size', () => {
    expect(run('shared float a; shared vec3 b; shared bool c;', 'a = b.x; c = true;', 0).size).toBe(32);
  });

  it('copies whole structures, with their booleans and matrices', () => {
    const globals = 'struct S { bvec2 b; mat2 m; int a[2]; }; shared S x; shared S y;';
    const body = `x = S(bvec2(false, true), mat2(1, 2, 3, 4), int[](5, 6)); y = x;
      results[0] = int(y.b[one]); results[1] = int(y.m[one].x); results[2] = y.a[one]; results[3] = int(x == y);`;
    expect(run(globals, body, 4).results).toEqual([1, 3, 6, 1]);
  });

  it('writes only the components of a swizzle, and indexes one', () => {
    const body =
      'v = ivec4(1, 2, 3, 4); v.wx += ivec2(10, 20); v.wzy[one] = 7; for (int i = 0; i < 4; i++) results[i] = v[i];';
    expect(run('shared ivec4 v;', body, 4).results).toEqual([21, 2, 7, 14]);
  });

  it("accesses memory in a loop's condition each time, and not after a short circuit", () => {
    const body = 'n = 0; while (n++ < 3) results[0]++; if (one == 0 && ++n > 0) n = 100; results[1] = n;';
    expect(run('shared int n;', body, 2).results).toEqual([3, 4]);
  });

  it('copies out to the element that the argument named before the call', () => {
    const globals = 'shared int i; shared int a[3]; int f(inout int x, out int y) { i = 0; x += 10; y = 5; return 9; }';
    const body =
      'a = int[](1, 2, 3); i = 1; results[3] = f(a[i++], a[i]); for (int k = 0; k < 3; k++) results[k] = a[k];';
    expect(run(globals, body, 4).results).toEqual([1, 12, 5, 9]);
  });
});
