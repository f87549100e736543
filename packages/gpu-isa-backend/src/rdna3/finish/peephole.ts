/**
 * Tidies the handling of `exec` and SCC, which could not be settled before it was known where the allocator needs
 * moves. It walks each block backwards, knowing which scalar registers are live.
 */
import type { Arena } from '../../machine/arena.js';
import { retain } from '../../machine/lists.js';
import type { LaneMask } from '../chip.js';
import { EXEC, execComparison, has, isScalarRegister, isVgpr, NULL, op, oppositeComparison } from '../isa/index.js';
import { Property, SCC, VCC, ZERO, type Instruction, type Opcode, type OperandType } from '../isa/index.js';
import type { Code } from './code.js';
import { LiveScalars } from './live-scalars.js';
import { RegisterList, registersWritten } from './register-list.js';

/** For an instruction that saves and narrows `exec`, the one that only narrows it, given `exec` as its first source. */
const withoutSaving = (opcode: Opcode, masks: LaneMask): Opcode | undefined =>
  opcode === masks.saveAndNarrow ? masks.and : opcode === masks.saveAndExclude ? masks.andNot : undefined;

/** Returns whether it removed anything. */
export function peephole(code: Code, masks: LaneMask, arena: Arena): boolean {
  const registers = new RegisterList();
  const live = new LiveScalars(code, arena);
  let removed = false;
  for (let index = code.length - 1; index >= 0; index--) {
    const { length } = code[index];
    live.goToEndOf(index);
    const hasTests = tidy(code[index], live, masks);
    live.noteStartOf(index);
    if (hasTests) dropRepeatedTests(code[index], registers);
    removed ||= code[index].length < length;
  }
  return removed;
}

/** Leaves `live` as it is at the block's start. Returns whether the block has a scalar test. */
function tidy(block: Instruction[], live: LiveScalars, masks: LaneMask): boolean {
  let hasTests = false;
  // What is kept gathers at the end, from this index on.
  let kept = block.length;
  for (let at = block.length - 1; at >= 0; at--) {
    if (block[at].op.unit === 'salu') {
      if (live.lacksResultsOf(block[at])) continue;
      simplifySave(block[at], live, masks);
      if (branchOnVcc(block, at, kept < block.length ? block[kept] : undefined, live, masks)) continue;
      if (block[at].dst === EXEC && !live.has(SCC)) at = simplifyMasking(block, at, live, masks);
      hasTests ||= isTest(block[at]);
    }
    live.stepBack(block[at]);
    block[--kept] = block[at];
  }
  if (kept > 0) block.splice(0, kept);
  return hasTests;
}

function simplifySave(instruction: Instruction, live: LiveScalars, masks: LaneMask): void {
  const plain = withoutSaving(instruction.op, masks);
  if (!plain || live.hasMask(instruction.dst, masks)) return;
  instruction.op = plain;
  instruction.src1 = instruction.src0;
  instruction.dst = instruction.src0 = EXEC;
}

/**
 * Simplifies `exec = saved & mask` right after saving it; and `exec &= comparison`, which `v_cmpx` does. Returns the
 * index of the one instruction that now does the work of all from there to `index`.
 */
function simplifyMasking(block: Instruction[], index: number, live: LiveScalars, masks: LaneMask): number {
  const masking = block[index];
  if (masking.op !== masks.and && masking.op !== masks.andNot) return index;
  let at = index;
  const save = at > 0 ? block[at - 1] : undefined;
  if (save && withoutSaving(save.op, masks) && save.dst === masking.src0 && !live.hasMask(save.dst, masks)) {
    if (masking.src1 === EXEC || masking.src1 === save.dst) return at;
    masking.src0 = EXEC;
    block[--at] = masking;
  }
  const comparison = at > 0 ? block[at - 1] : undefined;
  if (masking.src0 !== EXEC || comparison?.op.format !== 'VOPC') return at;
  if (comparison.dst !== masking.src1 || comparison.dst === EXEC || live.hasMask(comparison.dst, masks)) return at;
  const wanted = masking.op === masks.and ? comparison.op : oppositeComparison(comparison.op);
  const writingExec = wanted && execComparison(wanted);
  if (!writingExec) return at;
  comparison.op = writingExec;
  comparison.dst = EXEC;
  return at - 1;
}

/** A comparison clears the bits of inactive lanes, so a uniform branch on it needs no test of its own. */
function branchOnVcc(
  block: readonly Instruction[],
  index: number,
  branch: Instruction | undefined,
  live: LiveScalars,
  masks: LaneMask,
): boolean {
  const test = block[index];
  if (test.dst !== NULL || test.src0 !== EXEC || test.src1 !== VCC) return false;
  if (branch?.op !== op.s_cbranch_scc0 && branch?.op !== op.s_cbranch_scc1) return false;
  const isTested = (code: number): boolean => [VCC, EXEC].some((mask) => code >= mask && code < mask + masks.words);
  const writer = block.slice(0, index).findLast((earlier) => registersWritten(earlier).some(isTested));
  if (writer?.op.format !== 'VOPC' || writer.dst !== VCC) return false;
  const whenSet = (branch.op === op.s_cbranch_scc1) === (test.op === masks.and);
  branch.op = whenSet ? op.s_cbranch_vccnz : op.s_cbranch_vccz;
  live.stepBack(test);
  return true;
}

const isTest = ({ op: { format, unit }, dst }: Instruction): boolean =>
  format === 'SOPC' || (dst === NULL && unit === 'salu');

function names({ op: opcode, dst, src0, src1 }: Instruction, code: number): boolean {
  const covers = (first: number, type: OperandType | undefined) => code >= first && code < first + (type?.dwords ?? 0);
  return covers(dst, opcode.dst) || covers(src0, opcode.sources[0]) || covers(src1, opcode.sources[1]);
}

/** Drops a test whose answer SCC holds already. */
function dropRepeatedTests(block: Instruction[], registers: RegisterList): void {
  let setter: Instruction | undefined;
  retain(block, (instruction) => {
    const { op: opcode, src0, src1, dst } = instruction;
    if (isVgpr(dst) && !opcode.sdst) return true;
    if (setter && isTest(instruction)) {
      const same = setter.op === opcode && setter.src0 === src0 && setter.src1 === src1 && setter.dst === dst;
      if (same && setter.literal === instruction.literal) return false;
      const ofResult =
        (opcode === op.s_cmp_lg_u32 || opcode === op.s_cmp_lg_u64) && src0 === setter.dst && src1 === ZERO;
      if (ofResult && has(setter.op, Property.testsResult) && setter.op.dst?.bits === opcode.sources[0]?.bits)
        return false;
    }
    if (has(opcode, Property.writesScc)) setter = instruction;
    else if (setter && (isScalarRegister(dst) || opcode.sdst)) {
      const { codes, length } = registers.writtenBy(instruction);
      for (let i = 0; i < length && setter; i++) {
        if (names(setter, codes[i])) setter = undefined;
      }
    }
    return true;
  });
}
