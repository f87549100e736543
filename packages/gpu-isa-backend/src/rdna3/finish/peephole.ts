/**
 * Tidies the handling of `exec` and SCC, which could not be settled before it was known where the allocator needs
 * moves. It walks each block backwards, knowing which scalar registers are live.
 */
import { retain } from '../../machine/lists.js';
import { EXEC, has, isScalarRegister, isVgpr, NULL, op, Property, SCC, VCC, ZERO } from '../isa/index.js';
import type { Instruction, Opcode } from '../isa/index.js';
import { execComparison, oppositeComparison } from '../ssa/comparisons.js';
import { successors, type Code } from './code.js';
import { RegisterList, registersWritten, touchesOnlyVgprs } from './register-list.js';

/** A set of scalar registers. SCC takes the place of the null register. */
class ScalarSet {
  readonly words = [0, 0, 0, 0];

  /** @param registers Room to work in. */
  constructor(private readonly registers: RegisterList) {}

  has(code: number): boolean {
    const bit = code === SCC ? NULL : code;
    return ((this.words[bit >> 5] >> bit) & 1) !== 0;
  }

  /** Steps back over an instruction. */
  update(instruction: Instruction): void {
    const { words } = this;
    if (touchesOnlyVgprs(instruction)) {
      words[EXEC >> 5] |= 1 << EXEC;
      return;
    }
    const { codes } = this.registers;
    for (let i = this.registers.writtenBy(instruction).length - 1; i >= 0; i--) {
      const bit = codes[i] === SCC ? NULL : codes[i];
      if (!isVgpr(bit)) words[bit >> 5] &= ~(1 << bit);
    }
    for (let i = this.registers.readBy(instruction).length - 1; i >= 0; i--) {
      const bit = codes[i] === SCC ? NULL : codes[i];
      if (!isVgpr(bit)) words[bit >> 5] |= 1 << bit;
    }
  }

  /** Whether the instruction writes registers, and none of them is in the set. */
  lacksResultsOf(instruction: Instruction): boolean {
    const written = this.registers.writtenBy(instruction);
    return written.length > 0 && !written.some((register) => this.has(register));
  }

  /** Returns whether it grew. */
  addAll(other: ScalarSet): boolean {
    let grew = false;
    for (let i = 0; i < this.words.length; i++) {
      grew ||= (other.words[i] & ~this.words[i]) !== 0;
      this.words[i] |= other.words[i];
    }
    return grew;
  }
}

/** The instruction that only changes `exec`, for each that also saves it. Its first source is then `exec`. */
const withoutSaving = new Map<Opcode, Opcode>([
  [op.s_and_saveexec_b32, op.s_and_b32],
  [op.s_and_not0_saveexec_b32, op.s_and_not1_b32],
]);

/** Returns whether it removed anything. */
export function peephole(code: Code): boolean {
  const registers = new RegisterList();
  const liveIn = code.map(() => new ScalarSet(registers));
  const liveOut = (index: number): ScalarSet => {
    const live = new ScalarSet(registers);
    for (const next of successors(code, index)) live.addAll(liveIn[next]);
    return live;
  };
  const hasLoop = code.some((block, index) => block.some(({ target }) => target >= 0 && target <= index));
  for (let changed = hasLoop; changed;) {
    changed = false;
    for (let index = code.length - 1; index >= 0; index--) {
      const live = liveOut(index);
      for (let i = code[index].length - 1; i >= 0; i--) live.update(code[index][i]);
      if (liveIn[index].addAll(live)) changed = true;
    }
  }
  let removed = false;
  for (let index = code.length - 1; index >= 0; index--) {
    const { length } = code[index];
    liveIn[index] = liveOut(index);
    code[index] = tidy(code[index], liveIn[index]);
    dropRepeatedTests(code[index], registers);
    removed ||= code[index].length < length;
  }
  return removed;
}

/** Consumes `block` from its end, and leaves `live` as it is at the start. */
function tidy(block: Instruction[], live: ScalarSet): Instruction[] {
  const kept: Instruction[] = [];
  for (let instruction = block.pop(); instruction; instruction = block.pop()) {
    if (instruction.op.unit === 'salu') {
      if (live.lacksResultsOf(instruction)) continue;
      simplifySave(instruction, live);
      if (branchOnVcc(instruction, block, kept.at(-1), live)) continue;
      if (instruction.dst === EXEC && !live.has(SCC)) instruction = simplifyMasking(instruction, block, live);
    }
    live.update(instruction);
    kept.push(instruction);
  }
  return kept.reverse();
}

function simplifySave(instruction: Instruction, live: ScalarSet): void {
  const plain = withoutSaving.get(instruction.op);
  if (!plain || live.has(instruction.dst)) return;
  Object.assign(instruction, { op: plain, dst: EXEC, src0: EXEC, src1: instruction.src0 });
}

/** `exec = saved & mask` right after saving it; and `exec &= comparison`, which `v_cmpx` does. */
function simplifyMasking(masking: Instruction, before: Instruction[], live: ScalarSet): Instruction {
  if (masking.op !== op.s_and_b32 && masking.op !== op.s_and_not1_b32) return masking;
  const save = before.at(-1);
  if (save && withoutSaving.has(save.op) && save.dst === masking.src0 && !live.has(save.dst)) {
    if (masking.src1 === EXEC || masking.src1 === save.dst) return masking;
    masking.src0 = EXEC;
    before.pop();
  }
  const comparison = before.at(-1);
  if (masking.src0 !== EXEC || comparison?.op.format !== 'VOPC') return masking;
  if (comparison.dst !== masking.src1 || comparison.dst === EXEC || live.has(comparison.dst)) return masking;
  const wanted = masking.op === op.s_and_b32 ? comparison.op : oppositeComparison(comparison.op);
  const writingExec = wanted && execComparison(wanted);
  if (!writingExec) return masking;
  before.pop();
  return Object.assign(comparison, { op: writingExec, dst: EXEC });
}

/** A comparison clears the bits of inactive lanes, so a uniform branch on it needs no test of its own. */
function branchOnVcc(
  test: Instruction,
  before: Instruction[],
  branch: Instruction | undefined,
  live: ScalarSet,
): boolean {
  if (test.dst !== NULL || test.src0 !== EXEC || test.src1 !== VCC) return false;
  if (branch?.op !== op.s_cbranch_scc0 && branch?.op !== op.s_cbranch_scc1) return false;
  const writer = before.findLast((earlier) => registersWritten(earlier).some((code) => code === VCC || code === EXEC));
  if (writer?.op.format !== 'VOPC' || writer.dst !== VCC) return false;
  const whenSet = (branch.op === op.s_cbranch_scc1) === (test.op === op.s_and_b32);
  branch.op = whenSet ? op.s_cbranch_vccnz : op.s_cbranch_vccz;
  live.update(test);
  return true;
}

/** The operations that leave in SCC whether their result is not zero. */
const testsItsResult = /^s_(and|or|xor|not|lsh[lr]_|ashr|bfe|bcnt)/;

/** Drops a test whose answer SCC holds already. */
function dropRepeatedTests(block: Instruction[], registers: RegisterList): void {
  let setter: Instruction | undefined;
  retain(block, (instruction) => {
    const { op: opcode, src0, src1, dst } = instruction;
    const isTest = opcode.format === 'SOPC' || (dst === NULL && opcode.unit === 'salu');
    if (isTest && setter) {
      const same = setter.op === opcode && setter.src0 === src0 && setter.src1 === src1 && setter.dst === dst;
      if (same && setter.literal === instruction.literal) return false;
      const ofResult = opcode === op.s_cmp_lg_u32 && src0 === setter.dst && src1 === ZERO;
      if (ofResult && testsItsResult.test(setter.op.name) && !has(setter.op, Property.writesExec)) return false;
    }
    if (has(opcode, Property.writesScc)) setter = instruction;
    else if (setter && (isScalarRegister(dst) || opcode.sdst)) {
      const inputs = [setter.src0, setter.src1, setter.dst];
      if (registers.writtenBy(instruction).some((register) => inputs.includes(register))) setter = undefined;
    }
    return true;
  });
}
