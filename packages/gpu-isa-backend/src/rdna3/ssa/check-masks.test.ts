import { expect, test } from 'vitest';
import { gfx1100 } from '../chip.js';
import { op } from '../isa/index.js';
import { Builder } from '../select/builder.js';
import { checkLaneMasks } from './check-masks.js';
import { exec, Program } from './program.js';

/** Checks what `build` makes of a number and a lane mask. */
function check(build) {
  const b = new Builder(new Program(gfx1100, { sgprs: 32, vgprs: 32 }));
  const number = b.alu(op.s_mov_b32, b.zero);
  build(b, number, b.alu(op.v_cmp_eq_u32, number, b.zero));
  checkLaneMasks(b.program);
}

test('a mask may choose between numbers, and become one by a scalar instruction', () => {
  expect(() =>
    check((b, number, mask) => b.alu(op.v_cndmask_b32, number, b.alu(b.masks.and, exec, mask), mask)),
  ).not.toThrow();
});

test.each([
  ['%0 is no lane mask, where v_cndmask_b32 needs one', (b, number) => b.alu(op.v_cndmask_b32, b.zero, b.zero, number)],
  ['%1 is a lane mask, where v_add_nc_u32 needs a number', (b, number, mask) => b.alu(op.v_add_nc_u32, number, mask)],
  ['%0 is no lane mask, where s_and_b32 needs one', (b, number) => b.control(b.masks.and, exec, exec, number)],
])('%#: a mix-up is refused', (message, build) => {
  expect(() => check(build)).toThrow(message);
});
