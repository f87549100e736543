/**
 * Reductions, scans, and shuffles between the halves of a wave64. They run on all lanes, in two VGPRs of their own. An
 * inactive lane adds the identity.
 */
import type { LaneMask } from '../chip.js';
import { constant32, dpp16, DppControl, EXEC, Flag, Instruction, NONE, op, quadPerm } from '../isa/index.js';
import type { Opcode } from '../isa/index.js';
import type { Reduction } from '../ssa/pseudo.js';
import { withConstant } from './code.js';

/** What each lane adds to itself to double its cluster, from 2 lanes to 16. */
const butterflies = [quadPerm(1, 0, 3, 2), quadPerm(2, 3, 0, 1), DppControl.rowHalfMirror, DppControl.rowMirror];
const allOnes = constant32(-1);
const fetchInactiveLanes = 1;

/** A DPP pattern reaches the lanes of one row. Only `v_permlanex16_b32` crosses to the other row of a half. */
const rowLanes = 16;
const halfLanes = 32;

interface Registers {
  readonly results: readonly number[];
  readonly sources: readonly number[];
  /** The first of the two VGPRs to work in. */
  readonly work: number;
}

export function expandReduction(
  { opcode, identity, kind, clusterSize }: Reduction,
  { results: [dst, lowerTotal], sources: [source], work }: Registers,
  masks: LaneMask,
): Instruction[] {
  const saved = masks.registers.scratch;
  const hasHalves = masks.words > 1;
  const out: Instruction[] = [];
  const push = (code: Opcode, result: number, a = NONE, b = NONE, c = NONE): Instruction =>
    out[out.push(new Instruction(code, result, a, b, c)) - 1];
  const setExec = (lower: number, upper = lower): void => {
    for (let word = 0; word < masks.words; word++)
      withConstant(push(op.s_mov_b32, EXEC + word), 0, word ? upper : lower);
  };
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
  const fetchEndOfLowerHalf = (): Instruction => push(op.v_readlane_b32, lowerTotal, total, constant32(halfLanes - 1));

  push(masks.saveAndWiden, saved, allOnes);
  withConstant(push(op.v_cndmask_b32, total, NONE, source, saved), 0, identity);
  if (kind === 'total') {
    butterflies.slice(0, Math.log2(clusterSize)).forEach(accumulate);
    if (clusterSize > rowLanes) {
      fetchEndOfOtherRow();
      push(opcode, total, other, total);
    }
    if (clusterSize > halfLanes) {
      push(op.v_permlane64_b32, other, total);
      push(opcode, total, other, total);
    }
  } else {
    if (kind === 'exclusive') {
      fetch(DppControl.rowShr + 1);
      setExec(1 << rowLanes);
      fetchEndOfOtherRow();
      if (hasHalves) {
        fetchEndOfLowerHalf();
        push(op.v_writelane_b32, other, lowerTotal, constant32(halfLanes));
      }
      setExec(-1);
      [total, other] = [other, total];
    }
    for (const distance of [1, 2, 4, 8]) accumulate(DppControl.rowShr + distance);
    setExec(-1 << rowLanes);
    fetchEndOfOtherRow();
    push(opcode, total, other, total);
    if (hasHalves) {
      fetchEndOfLowerHalf();
      setExec(0, -1);
      push(opcode, total, lowerTotal, total);
    }
  }
  push(masks.move, EXEC, saved);
  push(op.v_mov_b32, dst, total);
  return out;
}

/** Each lane reads in both halves, and then chooses. A lane that is not active would read as zero, so all are. */
export function expandShuffle(
  { results: [dst], sources: [value, lane, isNear], work }: Registers,
  masks: LaneMask,
): Instruction[] {
  const [far, near] = [work, work + 1];
  return [
    new Instruction(masks.saveAndWiden, masks.registers.scratch, allOnes),
    // This also keeps the next instruction apart from a `v_cmpx`.
    new Instruction(op.v_lshlrev_b32, near, constant32(2), lane),
    new Instruction(op.v_permlane64_b32, far, value),
    new Instruction(op.ds_bpermute_b32, far, near, far),
    new Instruction(op.ds_bpermute_b32, near, near, value),
    new Instruction(masks.move, EXEC, masks.registers.scratch),
    new Instruction(op.v_cndmask_b32, dst, far, near, isNear),
  ];
}
