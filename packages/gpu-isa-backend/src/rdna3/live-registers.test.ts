import { expect, it } from 'vitest';
import { Instruction, op, sgpr, vgpr, ZERO } from './isa/index.js';
import { countLiveRegisters } from './live-registers.js';

it('keeps what a loop reads live to its end, and nothing past its last use', () => {
  const list = [
    new Instruction(op.v_mov_b32, vgpr(0), ZERO),
    new Instruction(op.v_mov_b32, vgpr(1), sgpr(3)),
    new Instruction(op.v_add_f32, vgpr(2), sgpr(4), vgpr(1)),
    new Instruction(op.v_add_f32, vgpr(0), vgpr(0), vgpr(2)),
    Object.assign(new Instruction(op.s_cbranch_scc1), { target: 2 }),
    new Instruction(op.v_mov_b32, vgpr(5), vgpr(0)),
    new Instruction(op.s_endpgm),
  ];
  expect(countLiveRegisters(list)).toEqual({ vgprs: [1, 2, 3, 2, 2, 0, 0], sgprs: [2, 1, 1, 1, 1, 0, 0] });
});
