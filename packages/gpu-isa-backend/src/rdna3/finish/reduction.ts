/** Reductions and scans. They run on all 32 lanes, in two VGPRs of their own, with the identity in inactive lanes. */
import { constant32, dpp16, DppControl, EXEC, Flag, Instruction, NONE, op, quadPerm } from '../isa/index.js';
import type { Opcode } from '../isa/index.js';
import { SCRATCH_SGPR } from '../ssa/program.js';
import { pseudo, reductions } from '../ssa/pseudo.js';
import { withConstant } from './code.js';

/** What each lane adds to itself to double its cluster, from 2 lanes to 16. */
const butterflies = [quadPerm(1, 0, 3, 2), quadPerm(2, 3, 0, 1), DppControl.rowHalfMirror, DppControl.rowMirror];
const allOnes = constant32(-1);
const fetchInactiveLanes = 1;

export function expandReduction({ op: kind, dst, src0, imm, offset }: Instruction, firstVgpr: number): Instruction[] {
  const { opcode, identity } = reductions[imm];
  const out: Instruction[] = [];
  const push = (code: Opcode, result: number, a = NONE, b = NONE, c = NONE): Instruction =>
    out[out.push(new Instruction(code, result, a, b, c)) - 1];
  const setExec = (mask: number): Instruction => withConstant(push(op.s_mov_b32, EXEC), 0, mask);
  let [total, other] = [firstVgpr, firstVgpr + 1];

  /** A lane that has no source keeps the identity. */
  const fetch = (control: number): void => {
    withConstant(push(op.v_mov_b32, other), 0, identity);
    Object.assign(push(op.v_mov_b32, other, total), { flags: Flag.dpp16, dpp: dpp16(control) });
  };
  const accumulate = (control: number): void => {
    if (opcode.format === 'VOP2')
      Object.assign(push(opcode, total, total, total), { flags: Flag.dpp16, dpp: dpp16(control) });
    else {
      fetch(control);
      push(opcode, total, other, total);
    }
  };
  const fetchEndOfOtherRow = (): void => {
    push(op.v_permlanex16_b32, other, total, allOnes, allOnes).opsel = fetchInactiveLanes;
  };

  push(op.s_or_saveexec_b32, SCRATCH_SGPR, allOnes);
  withConstant(push(op.v_cndmask_b32, total, NONE, src0, SCRATCH_SGPR), 0, identity);
  if (kind === pseudo.reduce) {
    butterflies.slice(0, Math.log2(offset)).forEach(accumulate);
    if (offset === 32) {
      fetchEndOfOtherRow();
      push(opcode, total, other, total);
    }
  } else {
    if (kind === pseudo.exclusiveScan) {
      fetch(DppControl.rowShr + 1);
      setExec(1 << 16);
      fetchEndOfOtherRow();
      setExec(-1);
      [total, other] = [other, total];
    }
    for (const distance of [1, 2, 4, 8]) accumulate(DppControl.rowShr + distance);
    setExec(0xffff0000);
    fetchEndOfOtherRow();
    push(opcode, total, other, total);
  }
  push(op.s_mov_b32, EXEC, SCRATCH_SGPR);
  push(op.v_mov_b32, dst, total);
  return out;
}
