import { describe, expect, it } from 'vitest';
import { declared, emitText, expectCode, opcodesOf } from '../test-support/emit-text.js';

describe('the type of a value, which NIR does not have,', () => {
  it('is changed by a bit cast where an instruction needs another', () => {
    expectCode(
      `%sum:32 = iadd %a, %i
       store_deref %out, %sum`,
      `%0 = OpBitcast %int %a
       %1 = OpIAdd %int %0 %i
       %2 = OpBitcast %float %1
       OpStore %out %2`,
    );
  });

  it('takes the sign that its user wants, which saves a cast', () => {
    expectCode(
      `%sum:32 = iadd %n, %n
       store_deref %word, %sum`,
      `%0 = OpIAdd %int %n %n
       OpStore %word %0`,
    );
  });

  it('is chosen anew for each use of a constant', () => {
    expectCode(
      `%bits:32 = const 0x40000000
       store_deref %out, %bits
       store_deref %word, %bits`,
      `OpStore %out %float_2
       OpStore %word %int_1073741824`,
    );
  });

  it('must be unsigned throughout for an unsigned division', () => {
    expect(emitText('%q:32 = udiv %i, %n\nstore_deref %word, %q').code.slice(0, 2)).toEqual([
      '%0 = OpBitcast %uint %i',
      '%1 = OpUDiv %uint %0 %n',
    ]);
  });
});

describe('components', () => {
  it.each([
    ['mov %v', 'Store'],
    ['mov %v.wzyx', 'VectorShuffle Store'],
    ['vec4 %u.x, %v.y, %u.z, %v.w', 'VectorShuffle Store'],
    ['vec4 %a, %b, %a, %v.x', 'CompositeExtract CompositeConstruct Store'],
    ['fmul %v, %a.xxxx', 'VectorTimesScalar Store'],
  ])('of %s take %s', (nir, opcodes) => {
    expect(opcodesOf(`%r:32x4 = ${nir}\nstore_deref %color, %r`)).toBe(opcodes);
  });

  it('come from where they were made, and not from a vector that only gathers them', () => {
    expectCode('%pair:32x2 = vec2 %a, %b\n%second:32 = mov %pair.y\nstore_deref %out, %second', 'OpStore %out %b');
  });
});

describe('a shift', () => {
  const shifted = (count) => `${count}\n%r:32 = ishl %i, %count\nstore_deref %word, %r`;

  it('has its count masked, since that of NIR wraps', () => {
    expectCode(
      shifted('%count:32 = mov %j'),
      `%0 = OpBitwiseAnd %int %j %int_31
       %1 = OpShiftLeftLogical %int %i %0
       OpStore %word %1`,
    );
  });

  it('needs no instruction for that if the count is a constant, or is masked already', () => {
    expect(emitText(shifted('%count:32 = const 33')).code[0]).toBe('%0 = OpShiftLeftLogical %int %i %int_1');
    expect(opcodesOf(shifted('%mask:32 = const 7\n%count:32 = iand %j, %mask'))).toBe(
      'BitwiseAnd ShiftLeftLogical Store',
    );
  });
});

it('takes logical instructions for booleans, and a select to make a number of one', () => {
  const body = `
    %less:1 = flt %a, %b
    %differ:1 = fneu %a, %b
    %both:1 = iand %less, %differ
    %r:32 = b2f32 %both
    store_deref %out, %r`;
  expect(opcodesOf(body)).toBe('FOrdLessThan FUnordNotEqual LogicalAnd Select Store');
});

it('keeps the driver from fusing what is exact, and does not share it with what is not', () => {
  const text = emitText(`
    %exact:32 = fmul %a, %b {controls=[exact]}
    %loose:32 = fmul %a, %b
    %r:32 = fadd %exact, %loose
    store_deref %out, %r`);
  expect(text.code.slice(0, 2)).toEqual(['%0 = OpFMul %float %a %b', '%1 = OpFMul %float %a %b']);
  expect(declared('OpDecorate', text).filter((line) => line.endsWith('NoContraction'))).toEqual(['%0 NoContraction']);
});

it('asks for the capability of a type only if it is used', () => {
  const widened = '%wide:64 = f2f64 %a\n%r:32 = f2f32 %wide';
  expect(declared('OpCapability', emitText(`${widened}\nstore_deref %out, %r`))).toEqual(['Shader', 'Float64']);
  expect(declared('OpCapability', emitText('store_deref %out, %a'))).toEqual(['Shader']);
});
