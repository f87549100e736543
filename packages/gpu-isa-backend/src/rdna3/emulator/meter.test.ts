import { expect, test } from 'vitest';
import { constant32, NONE, vgpr as v } from '../isa/index.js';
import { build } from '../isa/test-support/build.js';
import { bufferLoad, runWave, wait } from './test-support/run.js';

function usageOf(code) {
  const usage = { instructions: 0, cycles: 0 };
  runWave(code, { usage });
  return usage;
}

test('work between a load and its wait costs no time', () => {
  const work = [build('v_mov_b32', [v(1), 0]), build('v_mov_b32', [v(2), v(1)])];
  expect(usageOf([bufferLoad(v(0)), ...work, wait({ vm: 0 })])).toEqual({ instructions: 4, cycles: 321 });
  expect(usageOf([bufferLoad(v(0)), wait({ vm: 0 }), ...work])).toEqual({ instructions: 4, cycles: 327 });
});

test('a loop counts each time that it runs', () => {
  const loop = (times) => [
    build('s_mov_b32', [8, constant32(times)]),
    bufferLoad(v(0)),
    wait({ vm: 0 }),
    build('s_sub_u32', [8, 8, constant32(1)]),
    build('s_cmp_lg_u32', [NONE, 8, constant32(0)]),
    build('s_cbranch_scc1', [], { target: 1 }),
  ];
  expect(usageOf(loop(1))).toEqual({ instructions: 6, cycles: 326 });
  expect(usageOf(loop(3))).toEqual({ instructions: 14, cycles: 326 + 2 * 324 });
});
