/** Reductions and scans. They run on all lanes, in two VGPRs of their own, with the identity in inactive lanes. */
import type { LaneMask } from '../chip.js';
import { constant32, dpp16, DppControl, EXEC, Flag, Instruction, NONE, op, quadPerm } from '../isa/index.js';
import type { Opcode } from '../isa/index.js';
import type { Reduction } from '../ssa/pseudo.js';
import { withConstant } from './code.js';

/** What each lane adds to itself to double its cluster, from 2 lanes to 16. */
const butterflies = [quadPerm(1, 0, 3, 2), quadPerm(2, 3, 0, 1), DppControl.rowHalfMirror, DppControl.rowMirror];
const allOnes = constant32(-1);
const fetchInactiveLanes = 1;

/** A DPP pattern reaches the lanes of one row. Only `v_permlanex16_b32` crosses to the other row of a pair. */
const rowLanes = 16;

interface Registers {
  readonly result: number;
  readonly source: number;
  /** The first of the two VGPRs to work in. */
  readonly work: number;
}

export function expandReduction(
  { opcode, identity, kind, clusterSize }: Reduction,
  { result: dst, source, work }: Registers,
  masks: LaneMask,
): Instruction[] {
  const saved = masks.registers.scratch;
  const out: Instruction[] = [];
  const push = (code: Opcode, result: number, a = NONE, b = NONE, c = NONE): Instruction =>
    out[out.push(new Instruction(code, result, a, b, c)) - 1];
  const setExec = (mask: number): Instruction => withConstant(push(masks.move, EXEC), 0, mask);
  let [total, other] = [work, work + 1];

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

  push(masks.saveAndWiden, saved, allOnes);
  withConstant(push(op.v_cndmask_b32, total, NONE, source, saved), 0, identity);
  if (kind === 'total') {
    butterflies.slice(0, Math.log2(clusterSize)).forEach(accumulate);
    if (clusterSize > rowLanes) {
      fetchEndOfOtherRow();
      push(opcode, total, other, total);
    }
  } else {
    if (kind === 'exclusive') {
      fetch(DppControl.rowShr + 1);
      setExec(1 << rowLanes);
      fetchEndOfOtherRow();
      setExec(-1);
      [total, other] = [other, total];
    }
    for (const distance of [1, 2, 4, 8]) accumulate(DppControl.rowShr + distance);
    setExec(-1 << rowLanes);
    fetchEndOfOtherRow();
    push(opcode, total, other, total);
  }
  push(masks.move, EXEC, saved);
  push(op.v_mov_b32, dst, total);
  return out;
}
