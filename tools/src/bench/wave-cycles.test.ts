import { expect, test } from 'vitest';
import { hasLoop, waveCycles } from './wave-cycles.js';

test.each([
  ['independent instructions take a cycle each', ['v_mov_b32 v0, 0', 'v_mov_b32 v1, 0', 's_delay_alu 1'], 2],
  ['a vector result takes five', ['v_mov_b32 v1, 0', 'v_add_f64 v[2:3], v[0:1], 0'], 6],
  ['a drain waits for a transcendental', ['v_rcp_f32 v0, v1', 's_waitcnt_depctr 0xfff'], 10],
  ['a wait lets later loads be', ['image_load v0, v1', 'image_load v2, v1', 's_waitcnt vmcnt(1)'], 320],
  ['stores have their own counter', ['buffer_store_b32 v0, v1', 's_waitcnt vmcnt(0)'], 1],
  ['nothing counts after the end', ['s_endpgm', 'v_mov_b32 v0, 0'], 0],
])('%s', (_, lines, cycles) => {
  expect(waveCycles(lines.join('\n'))).toBe(cycles);
});

test('only a branch backwards is a loop', () => {
  expect(hasLoop('.L0:\n s_cbranch_scc1 .L0')).toBe(true);
  expect(hasLoop(' s_cbranch_scc1 .L0\n.L0:')).toBe(false);
});
