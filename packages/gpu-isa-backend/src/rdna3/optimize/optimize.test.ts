import { expect, test } from 'vitest';
import { after, lines } from '../test-support/phases.js';

test('signs and saturation become modifiers', () => {
  const nir = `
    %abs:32 = fabs %x
    %neg:32 = fneg %abs
    %min:32 = fmin %neg, %y
    %r:32 = fsat %min
    output %r`;
  expect(after('rdna3-optimize', nir)).toBe(
    lines(`
      %0:v = v_min_f32 -|%x|, %y clamp
      exp %0, _, _, _ mrt0 done`),
  );
});

test('a product is fused only if it then disappears', () => {
  const nir = `
    %gone:32 = fmul %x, %y
    %a:32 = fsub %z, %gone
    %kept:32 = fmul %x, %z
    %b:32 = fadd %kept, %y
    output %a
    output %b
    output %kept`;
  expect(after('rdna3-optimize', nir)).toBe(
    lines(`
      %0:v = v_fma_f32 -%x, %y, %z
      %1:v = v_mul_f32 %x, %z
      %2:v = v_add_f32 %1, %y
      exp %0, %2, %1, _ mrt0 done`),
  );
});

test('an exact sum is not fused', () => {
  const nir = `
    %product:32 = fmul %x, %y
    %sum:32 = fadd %product, %z {controls=[exact]}
    output %sum`;
  expect(after('rdna3-optimize', nir)).toBe(
    lines(`
      %0:v = v_mul_f32 %x, %y
      %1:v = v_add_f32 %0, %z
      exp %1, _, _, _ mrt0 done`),
  );
});

test('two additions become one, unless it would read two literals', () => {
  const nir = `
    %a:32 = iadd %x, %u
    %b:32 = iadd %a, %y
    %big:32 = const 1000
    %bigger:32 = const 2000
    %c:32 = iadd %x, %big
    %d:32 = iadd %c, %bigger
    output %b
    output %d`;
  expect(after('rdna3-optimize', nir)).toBe(
    lines(`
      %0:v = v_add3_u32 %x, %u, %y
      %1:v = v_add_nc_u32 %x, 1000
      %2:v = v_add_nc_u32 %1, 0x7d0
      exp %0, %2, _, _ mrt0 done`),
  );
});

test('the negation of a float comparison becomes the opposite one, which holds for NaN', () => {
  const nir = `
    %less:1 = flt %x, %y
    %not:1 = inot %less
    %other:1 = feq %x, %z
    %either:1 = ixor %not, %other
    %r:32 = bcsel %either, %x, %y
    output %r`;
  expect(after('rdna3-optimize', nir)).toBe(
    lines(`
      %0:mask = v_cmp_nlt_f32 %x, %y
      %1:mask = v_cmp_eq_f32 %x, %z
      %2:mask = s_xor_b32 %0, %1
      %3:v = v_cndmask_b32 %y, %x, %2
      exp %3, _, _, _ mrt0 done`),
  );
});

test('scalar loads that lie close are merged, and a distant one is not', () => {
  const nir = `
    %buffer:32 = rdna3_load_descriptor %set, %zero {resource=uniform-buffer}
    %at4:32 = const 4
    %at12:32 = const 12
    %at256:32 = const 256
    %c:32 = load_ubo %buffer, %at12
    %far:32 = load_ubo %buffer, %at256
    %a:32 = load_ubo %buffer, %zero
    %b:32 = load_ubo %buffer, %at4
    output %a
    output %b
    output %c
    output %far`;
  expect(after('rdna3-optimize', nir)).toBe(
    lines(`
      %0:s = copy 0xffff8000
      [%1:s %2:s %3:s %4:s] = s_load_b128 [%set %0], null descriptor
      [%5:s %6:s %7:s %8:s] = s_buffer_load_b128 [%1 %2 %3 %4], null
      %9:s = s_buffer_load_b32 [%1 %2 %3 %4], null offset:256
      exp %5, %6, %8, %9 mrt0 done`),
  );
});

test('a load keeps only the words from its first used one to its last', () => {
  const nir = `
    %buffer:32 = rdna3_load_descriptor %set, %zero {resource=uniform-buffer}
    %v:32x4 = load_ubo %buffer, %x
    %r:32 = fmin %v.y, %v.z
    output %r`;
  expect(after('rdna3-optimize', nir)).toBe(
    lines(`
      %0:s = copy 0xffff8000
      [%1:s %2:s %3:s %4:s] = s_load_b128 [%set %0], null descriptor
      [%5:v %6:v] = buffer_load_b64 %x, _, [%1 %2 %3 %4], 0 offset:4 offen
      %7:v = v_min_f32 %5, %6
      exp %7, _, _, _ mrt0 done`),
  );
});
