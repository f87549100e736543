import { expect, test } from 'vitest';
import { after, lines } from '../test-support/phases.js';

test('an integer operation stays on the scalar unit until a lane has its own operand', () => {
  const nir = `
    %a:32 = ishl %u, %w
    %b:32 = ishl %x, %a
    output %b`;
  expect(after('rdna3-select', nir)).toBe(
    lines(`
      %0:s = s_lshl_b32 %u, %w
      %1:v = v_lshlrev_b32 %0, %x
      exp %1, _, _, _ mrt0 done`),
  );
});

test('a uniform comparison is repeated by its select, and one of lanes gives a mask', () => {
  const nir = `
    %same:1 = ilt %u, %w
    %a:32 = bcsel %same, %u, %zero
    %each:1 = ilt %x, %w
    %b:32 = bcsel %each, %y, %a
    output %b`;
  expect(after('rdna3-select', nir)).toBe(
    lines(`
      %0:mask = select %u, %w, -1, 0 s_cmp_lt_i32
      %1:s = select %u, %w, %u, 0 s_cmp_lt_i32
      %2:mask = v_cmp_lt_i32 %x, %w
      %3:v = v_cndmask_b32 %1, %y, %2
      exp %3, _, _, _ mrt0 done`),
  );
});

test('a constant buffer goes through the scalar cache only at a uniform offset', () => {
  const nir = `
    %buffer:32 = rdna3_load_descriptor %set, %zero {resource=uniform-buffer}
    %sixteen:32 = const 16
    %a:32 = load_ubo %buffer, %sixteen
    %offset:32 = iadd %x, %sixteen
    %b:32 = load_ubo %buffer, %offset
    output %a
    output %b`;
  expect(after('rdna3-select', nir)).toBe(
    lines(`
      %0:s = copy 0xffff8000
      [%1:s %2:s %3:s %4:s] = s_load_b128 [%set %0], null descriptor
      %5:s = s_buffer_load_b32 [%1 %2 %3 %4], null offset:16
      %6:v = v_add_nc_u32 %x, 16
      %7:v = buffer_load_b32 %x, _, [%1 %2 %3 %4], 0 offset:16 offen
      exp %5, %7, _, _ mrt0 done`),
  );
});

test('a uniform `if` is a branch, and its phi stays scalar', () => {
  const nir = `
    %c:1 = ieq %u, %zero
    if %c {
      b1:
      %a:32 = iadd %w, %w
    } else {
      b2:
    }
    %b:32 = phi b1: %a, b2: %w
    output %b`;
  expect(after('rdna3-select', nir)).toBe(
    lines(`
      %0:mask = select %u, 0, -1, 0 s_cmp_eq_u32
      branch_unless %u, 0 s_cmp_eq_u32
      -> 2 1
    block 1: from 0
      %1:s = s_add_u32 %w, %w
      -> 3
    block 2: from 0
    block 3: from 1 2
      %2:s = phi %1, %w
      exp %2, _, _, _ mrt0 done`),
  );
});

test('a divergent `if` runs both sides under exec, and lanes take their own edges to its phi', () => {
  const nir = `
    %c:1 = flt %x, %y
    if %c {
      b1:
      %a:32 = fmul %x, %x
    } else {
      b2:
      %b:32 = fmul %y, %y
    }
    %r:32 = phi b1: %a, b2: %b
    output %r`;
  expect(after('rdna3-select', nir)).toBe(
    lines(`
      %0:mask = v_cmp_lt_f32 %x, %y
      %1:mask = s_and_saveexec_b32 %0
      s_cbranch_execz
      -> 2 1
    block 1: from 0
      %2:v = v_mul_f32 %x, %x
      -> 3
    block 2: from 0, no lanes
    block 3: from 1 2, no lanes
      exec_lo = s_and_not1_b32 %1, exec_lo
      s_cbranch_execz
      -> 5 4
    block 4: from 3, lanes from 0
      %3:v = v_mul_f32 %y, %y
      -> 6
    block 5: from 3, no lanes
    block 6: from 4 5, no lanes
      exec_lo = s_mov_b32 %1
    block 7: from 6, lanes from 1 4
      %4:v = phi %2, %3
      exp %4, _, _, _ mrt0 done`),
  );
});

test('helper lanes run for a derivative, but neither store nor export', () => {
  const nir = `
    %buffer:32 = rdna3_load_descriptor %set, %zero {resource=storage-buffer}
    store_ssbo %x, %buffer, %zero
    %d:32 = ddx %y
    output %d`;
  expect(after('rdna3-select', nir)).toBe(
    lines(`
      vcc_hi = s_mov_b32 exec_lo
      exec_lo = s_wqm_b32 exec_lo
      %0:s = copy 0xffff8000
      [%1:s %2:s %3:s %4:s] = s_load_b128 [%set %0], null descriptor
      buffer_store_b32 _, %x, [%1 %2 %3 %4], 0 without_helpers
      %5:v = v_mov_b32 %y quad_perm:[0,0,0,0]
      %6:v = v_sub_f32 %y, %5 quad_perm:[1,1,1,1]
      exec_lo = s_and_b32 exec_lo, vcc_hi
      exp %6, _, _, _ mrt0 done`),
  );
});

test('a shared atomic returns a value only if that is used', () => {
  const nir = `
    %a:32 = shared_atomic %zero, %x {atomic=umin}
    %b:32 = shared_atomic %zero, %x {atomic=imin}
    output %b`;
  expect(after('rdna3-select', nir)).toBe(
    lines(`
      ds_min_u32 0, %x
      %0:v = ds_min_rtn_i32 0, %x
      exp %0, _, _, _ mrt0 done`),
  );
});
