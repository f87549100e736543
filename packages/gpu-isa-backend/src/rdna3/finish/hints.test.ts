import { expect, test } from 'vitest';
import { gfx1100 } from '../chip.js';
import { print, vgpr as v } from '../isa/index.js';
import { build } from '../isa/test-support/build.js';
import { insertClauses, insertDelays } from './hints.js';

function listing(pass, block) {
  const code = [block];
  pass(code);
  return print(code[0]).trim().split('\n  ');
}

test('only a run of loads of one kind is a clause', () => {
  const block = [build('s_load_b32', [4, 0]), build('s_load_b32', [5, 0]), build('scratch_load_b32', [v(0)])];
  expect(listing((code) => insertClauses(code, gfx1100), block).map((line) => line.replace(/_b32.*/, ''))).toEqual([
    's_clause 1',
    's_load',
    's_load',
    'scratch_load',
  ]);
});

test('two delays share an instruction, and a result that was waited for needs no other', () => {
  const moves = [
    [1, 0],
    [2, 0],
    [3, 1],
    [4, 1],
    [5, 4],
  ].map(([dst, src]) => build('v_mov_b32', [v(dst), v(src)]));
  const lines = listing(insertDelays, moves);
  expect(lines[2]).toBe('s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_1)');
  expect(lines).toHaveLength(6);
});
