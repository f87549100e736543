import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gfx1100 } from '../chip.js';
import { runWave } from '../emulator/test-support/run.js';
import { constant32, NONE, print, VCC, vgpr as v } from '../isa/index.js';
import { build } from '../isa/test-support/build.js';
import { formDualIssuePairs } from './dual-issue.js';

function paired(block) {
  const code = [block];
  formDualIssuePairs(code, gfx1100);
  return code[0];
}
const listing = (block) => print(paired(block)).trim().split('\n  ');

test('a partner moves up past what depends on the first', () => {
  const block = [
    build('v_mul_f32', [v(0), v(4), v(5)]),
    build('v_floor_f32', [v(2), v(0)]),
    build('v_sub_f32', [v(1), v(8), v(6)]),
  ];
  expect(listing(block)).toEqual(['v_dual_mul_f32 v0, v4, v5 :: v_dual_subrev_f32 v1, v6, v8', 'v_floor_f32 v2, v0']);
});

test('a load is not delayed: the partner moves up', () => {
  const block = [build('v_mov_b32', [v(0), 0]), build('ds_load_b32', [v(2), v(0)]), build('v_mov_b32', [v(1), 1])];
  expect(listing(block)).toEqual(['v_dual_mov_b32 v0, s0 :: v_dual_mov_b32 v1, s1', 'ds_load_b32 v2, v0']);
});

test('an instruction waits for a partner, unless a load needs it', () => {
  const block = () => [
    build('ds_load_b32', [v(3), v(9)]),
    build('v_mov_b32', [v(0), 0]),
    build('v_mov_b32', [v(1), v(3)]),
  ];
  expect(listing(block())[1]).toBe('v_dual_mov_b32 v0, s0 :: v_dual_mov_b32 v1, v3');
  expect(listing([...block(), build('ds_load_b32', [v(4), v(0)])])[1]).toBe('v_mov_b32 v0, s0');
});

test("a loop's counter waits for the instruction that uses a load", () => {
  const block = [
    build('v_lshlrev_b32', [v(2), constant32(2), v(4)]),
    build('v_add_nc_u32', [v(4), constant32(8), v(4)]),
    build('ds_load_b32', [v(2), v(2)]),
    build('v_mul_f32', [v(1), v(1), v(2)]),
  ];
  expect(listing(block)[2]).toBe('v_dual_mul_f32 v1, v1, v2 :: v_dual_add_nc_u32 v4, 8, v4');
});

test('pairing changes no result', () => {
  const register = fc.integer({ min: 0, max: 7 }).map(v);
  const source = fc.oneof(register, register, fc.constantFrom(8, constant32(3)));
  const binary = fc.constantFrom('v_add_f32', 'v_sub_f32', 'v_fmac_f32', 'v_add_nc_u32', 'v_and_b32', 'v_xor_b32');
  const instruction = fc.oneof(
    { weight: 5, arbitrary: fc.tuple(binary, fc.tuple(register, source, register)) },
    fc.tuple(fc.constant('v_mov_b32'), fc.tuple(register, source)),
    fc.tuple(fc.constant('v_cndmask_b32'), fc.tuple(register, register, register, fc.constant(VCC))),
    fc.tuple(fc.constant('v_cmp_lt_u32'), fc.tuple(fc.constantFrom(VCC, 8), register, register)),
    fc.constantFrom(['s_not_b32', [8, 8]], ['s_xor_saveexec_b32', [9, VCC, NONE]]),
  );
  const vgprs = Array.from({ length: 8 }, (_, index) => (lane) => 0x3f000000 + 77777 * ((lane * (index + 3)) % 41));
  // Which NaN an operation gives depends on the order of its sources.
  const outcome = (block) => runWave(block, { vgprs }).vgprs.map(({ floats }) => floats.join());
  let saved = 0;
  const property = fc.property(fc.array(instruction, { minLength: 20, maxLength: 40 }), (list) => {
    const make = () => list.map(([name, operands]) => build(name, operands));
    const block = paired(make());
    saved += list.length - block.length;
    expect(outcome(block)).toEqual(outcome(make()));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
  expect(saved).toBeGreaterThan(300);
});
