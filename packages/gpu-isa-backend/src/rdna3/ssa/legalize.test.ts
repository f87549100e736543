import { expect, test } from 'vitest';
import { after, lines } from '../test-support/phases.js';

test('a third scalar operand is copied to a VGPR, once for both of its users', () => {
  const nir = `
    %pi:32 = const 3.14
    %a:32 = ffma %pi, %u, %w
    %b:32 = ffma %pi, %w, %u
    output %a
    output %b`;
  expect(after('rdna3-legalize', nir)).toBe(
    lines(`
      %0:v = copy 0x4048f5c3
      %1:v = v_fma_f32 %0, %u, %w
      %2:v = v_fma_f32 %0, %w, %u
      exp %1, %2, _, _ mrt0 done`),
  );
});

test('an inline constant takes no room on the constant bus', () => {
  const nir = `
    %half:32 = const 0.5
    %r:32 = ffma %half, %u, %w
    output %r`;
  expect(after('rdna3-legalize', nir)).toBe(
    lines(`
      %0:v = v_fma_f32 0.5, %u, %w
      exp %0, _, _, _ mrt0 done`),
  );
});

test('a sign that nothing absorbs becomes bit logic on its own unit', () => {
  const nir = `
    %a:32 = fneg %u
    %b:32 = fabs %x
    output %a
    output %b`;
  expect(after('rdna3-legalize', nir)).toBe(
    lines(`
      %0:s = s_xor_b32 0x80000000, %u
      %1:v = v_and_b32 0x7fffffff, %x
      %2:v = copy %0
      exp %2, %1, _, _ mrt0 done`),
  );
});
