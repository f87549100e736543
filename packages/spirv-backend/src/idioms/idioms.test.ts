import { describe, expect, it } from 'vitest';
import { expectCode, opcodesOf } from '../test-support/emit-text.js';

describe('a normalization', () => {
  const scaled = (vector, controls = '') => `
    %square:32 = fdot4 %v, %v
    %scale:32 = frsq %square
    %r:32x4 = fmul %scale.xxxx, ${vector} ${controls}
    store_deref %color, %r`;
  const spelledOut = 'Dot InverseSqrt VectorTimesScalar Store';

  it('is found again, and what spelled it out goes', () => {
    expectCode(scaled('%v'), '%0 = OpExtInst %floatx4 %glsl Normalize %v\nOpStore %color %0');
  });

  it('is not found where another vector is scaled', () => {
    expect(opcodesOf(scaled('%u'))).toBe(spelledOut);
  });

  it('stays spelled out if it is exact, or under -O0', () => {
    expect(opcodesOf(scaled('%v', '{controls=[exact]}'))).toBe(spelledOut);
    expect(opcodesOf(scaled('%v'), { optimize: false })).toBe(spelledOut);
  });
});

it('prefers a distance to the length of a difference, even one that is written as a sum', () => {
  expectCode(
    `%minus:32x4 = fneg %v
     %difference:32x4 = fadd %minus, %u
     %square:32 = fdot4 %difference, %difference
     %r:32 = fsqrt %square
     store_deref %out, %r`,
    `%0 = OpExtInst %float %glsl Distance %u %v
     OpStore %out %0`,
  );
});

it.each([
  ['1.0', '2.0', 'NClamp Store'],
  ['2.0', '1.0', 'NMax NMin Store'],
])('takes bounds of %s and %s as %s, since a clamp needs them in order', (low, high, opcodes) => {
  const body = `
    %low:32 = const ${low}
    %high:32 = const ${high}
    %above:32 = fmax %a, %low
    %r:32 = fmin %above, %high
    store_deref %out, %r`;
  expect(opcodesOf(body)).toBe(opcodes);
});

it.each([
  ['%u.yzx, %v.zxy', '%u.zxy, %v.yzx', true],
  ['%v.zxy, %u.yzx', '%v.yzx, %u.zxy', true],
  ['%u.yzx, %v.zxy', '%u.yzx, %v.yzx', false],
])('tells whether %s less %s is a cross product', (left, right, isCross) => {
  const body = `
    %left:32x3 = fmul ${left}
    %right:32x3 = fmul ${right}
    %r:32x3 = fsub %left, %right
    %x:32 = mov %r.x
    store_deref %out, %x`;
  expect(opcodesOf(body).includes('Cross')).toBe(isCross);
});

describe("a sum of a matrix's scaled columns", () => {
  const globals = 'var input @m: mat2x4 {location=8}';
  const body = `
    %m = deref_var @m
    %zero:32 = const 0
    %one:32 = const 1
    %at0 = deref_array %m, %zero
    %at1 = deref_array %m, %one
    %column0:32x4 = load_deref %at0
    %column1:32x4 = load_deref %at1
    %term1:32x4 = fmul %column1, %a.xxxx
    %term0:32x4 = fmul %column0, %b.xxxx
    %r:32x4 = fadd %term1, %term0
    store_deref %color, %r`;

  it('is a product, with the factors in the order of the columns', () => {
    expectCode(
      body,
      `%0 = OpLoad %floatx4x2 %m
       %1 = OpCompositeConstruct %floatx2 %b %a
       %2 = OpMatrixTimesVector %floatx4 %0 %1
       OpStore %color %2`,
      { globals, info: '{fastMath}' },
    );
  });

  it('stays a sum where its order must be kept', () => {
    expect(opcodesOf(body, { globals })).toMatch(/VectorTimesScalar VectorTimesScalar FAdd Store$/);
  });
});
