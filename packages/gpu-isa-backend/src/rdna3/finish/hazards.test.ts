import { expect, test } from 'vitest';
import { Arena } from '../../machine/arena.js';
import { gfx1100 } from '../chip.js';
import { vgpr as v } from '../isa/index.js';
import { build } from '../isa/test-support/build.js';
import { printCode } from './code.js';
import { insertHazardWaits } from './hazards.js';

test("a parameter load's own wait does not guard the use of a transcendental's result", () => {
  const code = [
    [build('v_log_f32', [v(4), v(7)]), build('lds_param_load', [v(7)]), build('v_add_f32', [v(4), v(4), v(4)])],
  ];
  insertHazardWaits(code, gfx1100, new Arena());
  expect(printCode(code)).toMatch(/wait_vdst:0\s+s_waitcnt_depctr 0xfff\s+v_add_f32/);
});
