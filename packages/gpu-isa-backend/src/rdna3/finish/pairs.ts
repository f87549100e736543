/** Which two vector instructions can be written as one dual-issue pair. */
import { Flag, illegalPair, Instruction, isVgpr, op, sharedBank, usesVop3 } from '../isa/index.js';
import { withSourcesExchanged, ZERO } from '../isa/index.js';

/** An opcode with this VOPD number or a higher one can only be the second half. */
const firstSecondHalfCode = 16;

export function canPair(instruction: Instruction): boolean {
  const { op: opcode, dual, flags } = instruction;
  return opcode.dualCode >= 0 && !dual && !(flags & (Flag.dpp16 | Flag.dpp8)) && !usesVop3(instruction);
}

/** The same work with its VGPRs read through other ports, which may avoid a conflict of banks; or else itself. */
export function otherForm(instruction: Instruction): Instruction {
  const other = withOtherPorts(instruction);
  if (instruction.location !== undefined) other.location = instruction.location;
  return other;
}

function withOtherPorts(instruction: Instruction): Instruction {
  const { op: opcode, dst, src0, src1, src2, literal } = instruction;
  if (!isVgpr(src0)) return instruction;
  if (opcode === op.v_mov_b32) return new Instruction(op.v_add_nc_u32, dst, ZERO, src0);
  const twin = opcode === op.v_fmaak_f32 ? opcode : withSourcesExchanged(opcode);
  if (!twin) return instruction;
  const exchanged = new Instruction(twin, dst, src1, src0, src2);
  exchanged.literal = literal;
  return exchanged;
}

export function fitTogether(a: Instruction, b: Instruction): boolean {
  const x = a.op.dualCode < firstSecondHalfCode ? a : b;
  const y = x === a ? b : a;
  return sharedBank(x, y) < 0 && illegalPair(x, y) === undefined;
}

/** Makes a pair of two that fit, and returns its first half. */
export function join(a: Instruction, b: Instruction): Instruction {
  const x = a.op.dualCode < firstSecondHalfCode ? a : b;
  x.dual = x === a ? b : a;
  return x;
}
