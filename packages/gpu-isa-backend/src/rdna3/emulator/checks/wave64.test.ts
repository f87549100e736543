import { describe, expect, test } from 'vitest';
import { Depctr, EXEC, VCC, vgpr as v, ZERO } from '../../isa/index.js';
import { build } from '../../isa/test-support/build.js';
import { runWave } from '../test-support/run.js';

const run = (code, options = {}) => runWave(code, { waveSize: 64, ...options });
const wait = (imm) => build('s_waitcnt_depctr', [], { imm });
const move = (to) => build('v_mov_b32', [v(to), ZERO]);
const fillers = (count) => Array.from({ length: count }, () => move(9));

describe('partial forwarding', () => {
  const setExec = build('s_mov_b64', [EXEC, EXEC]);
  const readBoth = build('v_add_nc_u32', [v(3), v(1), v(2)]);
  const spaced = (first, second) => [move(1), ...fillers(first), setExec, move(2), ...fillers(second), readBoth];

  test('stops a read of two writes that lie around a change of exec', () => {
    expect(() => run(spaced(2, 4))).toThrow('exec changed between the writes of v1 and v2');
  });

  test('passes with distance, with a wait, and in wave32', () => {
    for (const code of [spaced(3, 0), spaced(0, 5), [move(1), setExec, move(2), wait(Depctr.vaVdst), readBoth]])
      expect(() => run(code)).not.toThrow();
    expect(() => runWave(spaced(0, 0))).not.toThrow();
  });
});

test('a mask that the scalar unit writes again needs a wait before it is read', () => {
  const select = build('v_cndmask_b32', [v(1), v(0), v(0), VCC]);
  const write = build('s_mov_b64', [VCC, ZERO]);
  expect(() => run([select, write, select])).toThrow('has been written since: it needs s_waitcnt_depctr 0xfffe');
  expect(() => run([select, write, wait(Depctr.saSdst), select])).not.toThrow();
  expect(() => run([select, build('v_mov_b32', [v(2), 0]), write, select])).not.toThrow();
});

test.each([
  [build('v_cmp_eq_u32', [4, 4, v(0)]), 'its lower lanes overwrite a scalar source'],
  [build('v_cmp_eq_u32', [5, v(0), v(0)]), 'must start at a multiple of 2'],
  [build('v_mov_b32', [v(0), ZERO], { dual: move(1) }), 'no dual issue'],
])('refuses an operand that only wave32 allows', (instruction, message) => {
  expect(() => run([instruction])).toThrow(message);
});

test('ds_bpermute_b32 stays in its half, and v_permlane64_b32 exchanges the two', () => {
  const code = [build('v_permlane64_b32', [v(2), v(0)]), build('ds_bpermute_b32', [v(3), v(1), v(0)])];
  const { halves } = run(code, { vgprs: [(lane) => lane, () => 4 * 37] });
  expect(halves.map((vgprs) => [vgprs[2].ints[1], vgprs[3].ints[1]])).toEqual([
    [33, 5],
    [1, 37],
  ]);
});
