import { expect, test } from 'vitest';
import { Arena } from '../../machine/arena.js';
import { gfx1100Wave64 } from '../chip.js';
import { EXEC, Flag, VCC, vgpr as v, ZERO } from '../isa/index.js';
import { build } from '../isa/test-support/build.js';
import { lines } from '../test-support/phases.js';
import { printCode } from './code.js';
import { insertHazardWaits } from './hazards.js';

const make = (name, operands, fields) => build(name, operands, { flags: Flag.wave64, ...fields });

function guarded(...code) {
  insertHazardWaits(code, gfx1100Wave64, new Arena());
  return lines(printCode(code));
}

test('a mask is guarded against each unit that writes it again, round a loop too', () => {
  const select = () => make('v_cndmask_b32', [v(1), v(0), v(0), VCC]);
  const loop = [make('s_mov_b64', [VCC, ZERO]), select(), make('v_cmp_eq_u32', [VCC, v(0), v(0)]), select()];
  expect(guarded([...loop, make('s_cbranch_scc0', [], { target: 0 })])).toBe(
    lines(`.L0:
      v_cmp_eq_u32_e64 null, s102, s102
      s_mov_b64 vcc, 0
      v_cndmask_b32 v1, v0, v0, vcc
      v_cmp_eq_u32 vcc, v0, v0
      s_waitcnt_depctr 0xfffd
      v_cndmask_b32 v1, v0, v0, vcc
      s_cbranch_scc0 .L0`),
  );
});

test('a read of two writes around a change of exec waits, unless they are far enough apart', () => {
  const move = (to) => make('v_mov_b32', [v(to), ZERO]);
  const waits = (between) => {
    const before = [move(1), ...Array.from({ length: between }, () => move(9))];
    const after = [make('s_mov_b64', [EXEC, 0]), move(2), make('v_add_nc_u32', [v(3), v(1), v(2)])];
    return guarded(before, after).includes('s_waitcnt_depctr 0xfff\nv_add_nc_u32');
  };
  expect([waits(2), waits(3)]).toEqual([true, false]);
});
