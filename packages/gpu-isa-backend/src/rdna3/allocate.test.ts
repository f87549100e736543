import { expect, test } from 'vitest';
import { after, lines } from './test-support/phases.js';

test('a load rises to issue with an earlier one, above the first use of that', () => {
  const nir = `
    %buffer:32 = rdna3_load_descriptor %set, %zero {resource=storage-buffer}
    %a:32 = load_ssbo %buffer, %x
    %root:32 = fsqrt %a
    %b:32 = load_ssbo %buffer, %y
    output %root
    output %b`;
  expect(after('rdna3-schedule', nir)).toBe(
    lines(`
      %0:s = copy 0xffff8000
      [%1:s %2:s %3:s %4:s] = s_load_b128 [%set %0], null descriptor
      %5:v = buffer_load_b32 %x, _, [%1 %2 %3 %4], 0 offen
      %6:v = buffer_load_b32 %y, _, [%1 %2 %3 %4], 0 offen
      %7:v = v_sqrt_f32 %5
      exp %7, %6, _, _ mrt0 done`),
  );
});

test('a load does not rise above a store that it might see', () => {
  const nir = `
    %buffer:32 = rdna3_load_descriptor %set, %zero {resource=storage-buffer}
    %a:32 = load_ssbo %buffer, %x
    store_ssbo %a, %buffer, %z
    %b:32 = load_ssbo %buffer, %y
    output %b`;
  expect(after('rdna3-schedule', nir)).toBe(
    lines(`
      %0:s = copy 0xffff8000
      [%1:s %2:s %3:s %4:s] = s_load_b128 [%set %0], null descriptor
      %5:v = buffer_load_b32 %x, _, [%1 %2 %3 %4], 0 offen
      buffer_store_b32 %z, %5, [%1 %2 %3 %4], 0 offen
      %6:v = buffer_load_b32 %y, _, [%1 %2 %3 %4], 0 offen
      exp %6, _, _, _ mrt0 done`),
  );
});

test('the words of a store are computed where it needs them, and a mask goes to vcc', () => {
  const nir = `
    %buffer:32 = rdna3_load_descriptor %set, %zero {resource=storage-buffer}
    %less:1 = flt %x, %y
    %b:32 = bcsel %less, %y, %z
    %a:32 = fsqrt %x
    %pair:32x2 = vec2 %a, %b
    store_ssbo %pair, %buffer, %zero {writeMask=3}`;
  expect(after('rdna3-allocate', nir)).toBe(
    lines(`
      %0:s1 = copy 0xffff8000
      [%1:s0 %2:s1 %3:s2 %4:s3] = s_load_b128 [%set:s0 %0:s1], null descriptor
      %5:vcc_lo = v_cmp_lt_f32 %x:v2, %y:v3
      %6:v0 = v_sqrt_f32 %x:v2
      %7:v1 = v_cndmask_b32 %z:v4, %y:v3, %5:vcc_lo
      buffer_store_b64 _, [%6:v0 %7:v1], [%1:s0 %2:s1 %3:s2 %4:s3], 0
      exp _, _, _, _ mrt0 done`),
  );
});

test('what exceeds the limit on VGPRs is spilled, and each is reloaded once', () => {
  const each = (line) => Array.from({ length: 40 }, (_, i) => line(i)).join('\n');
  const nir = `
    %v0:32 = mov %x
    ${each((i) => `%v${i + 1}:32 = fsqrt %v${i}`)}
    %sum0:32 = mov %y
    ${each((i) => `%sum${i + 1}:32 = fsub %sum${i}, %v${40 - i}`)}
    output %sum40`;
  const count = (text, word) => text.split(word).length - 1;
  expect(after('rdna3-allocate', nir)).not.toContain('spill');
  const limited = after('rdna3-allocate', nir, { maxVgprs: 32 });
  expect(count(limited, 'spill')).toBeGreaterThanOrEqual(41 - 32);
  expect(count(limited, 'reload')).toBe(count(limited, 'spill'));
  expect(limited).not.toMatch(/:v(3[2-9]|[4-9]\d)/);
});
