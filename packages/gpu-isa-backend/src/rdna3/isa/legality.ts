/** The hardware's rules for operands, which an encoding alone does not enforce. */
import { Flag, type Instruction } from './instruction.js';
import { has, Property } from './opcode.js';
import { op } from './opcodes.js';
import { isInlineConstant, isScalarRegister, isVgpr, LITERAL, NONE, NULL, SCC, VCC, VGPR0 } from './operand.js';
import {
  imageAddressCount,
  isConsecutive,
  maskWidth,
  operandWidth,
  resultWidth,
  secondFieldSource,
  usesDpp,
  usesLiteral,
  usesVop3,
} from './shape.js';

/** Says why the hardware cannot run this instruction, if it cannot. */
export function illegalOperand(instruction: Instruction): string | undefined {
  const problem = illegalRegisters(instruction);
  if (problem) return problem;
  if (instruction.op.format === 'MIMG') return illegalImage(instruction);
  if (instruction.op.unit !== 'valu') return undefined;
  const { dual } = instruction;
  if (instruction.flags & Flag.wave64) return illegalVector(instruction) ?? illegalInWave64(instruction);
  return illegalVector(instruction) ?? (dual && (illegalOperand(dual) ?? illegalPair(instruction, dual)));
}

/** The lower 32 lanes may run first, and write their half of a mask before the upper lanes have read their sources. */
function illegalInWave64(instruction: Instruction): string | undefined {
  const { op: opcode, dual } = instruction;
  if (dual) return 'a wave of 64 lanes has no dual issue';
  const mask = opcode.dst?.laneMask ? instruction.dst : instruction.sdst;
  if (!isScalarRegister(mask)) return undefined;
  const isOverwritten = opcode.sources.some((type, index) => {
    const distance = mask - instruction.source(index);
    return !type?.laneMask && distance >= 0 && distance < operandWidth(instruction, index);
  });
  return isOverwritten ? 'its lower lanes overwrite a scalar source that its upper lanes have yet to read' : undefined;
}

function illegalRange(code: number, width: number): string | undefined {
  if (isVgpr(code)) return code + width > VGPR0 + 256 ? 'its registers run past v255' : undefined;
  if (width < 2 || !isScalarRegister(code)) return undefined;
  const alignment = width === 2 ? 2 : 4;
  return code % alignment === 0 ? undefined : `a group of ${width} SGPRs must start at a multiple of ${alignment}`;
}

function illegalRegisters(instruction: Instruction): string | undefined {
  const { op: opcode, dst, src1 } = instruction;
  const width = resultWidth(instruction);
  if (width > 0 && dst === NONE) return 'it has no result register';
  const sharesData = opcode.format === 'MUBUF' || opcode.format === 'MIMG';
  if (sharesData && width > 0 && has(opcode, Property.atomic) && dst !== src1) {
    return 'an atomic returns its result in its data register';
  }
  let problem = illegalRange(dst, width) ?? illegalRange(instruction.sdst, maskWidth(instruction));
  for (let index = 0; index < opcode.sources.length; index++) {
    const code = instruction.source(index);
    const isValue = isVgpr(code) || isScalarRegister(code) || isInlineConstant(code);
    if (!isValue && code !== NONE && code !== NULL && code !== SCC && code !== LITERAL) {
      return `operand code ${code} is reserved`;
    }
    problem ??= illegalRange(code, operandWidth(instruction, index));
  }
  return problem;
}

function illegalImage(instruction: Instruction): string | undefined {
  const { addresses = [], dmask } = instruction;
  const count = imageAddressCount(instruction);
  if (addresses.length !== count) return `it takes ${count} address words, not ${addresses.length}`;
  if (!isConsecutive(addresses, 4)) return 'addresses from the fifth on must be consecutive';
  if (dmask === 0) return 'its dmask is empty';
  if (has(instruction.op, Property.gather) && dmask & (dmask - 1)) return 'a gather reads one channel';
  return undefined;
}

/** Adds the scalar values that a vector instruction reads to `codes`, once each. */
function scalarInputs(instruction: Instruction, codes: number[]): number[] {
  if (has(instruction.op, Property.readsVcc) && !codes.includes(VCC)) codes.push(VCC);
  for (let index = 0; index < instruction.op.sources.length; index++) {
    const code = instruction.source(index);
    if ((isScalarRegister(code) || code === LITERAL || code === SCC) && !codes.includes(code)) codes.push(code);
  }
  return codes;
}

function illegalVector(instruction: Instruction): string | undefined {
  const { op: opcode, src0 } = instruction;
  const { sources } = opcode;
  for (let index = 0; index < sources.length; index++) {
    const code = instruction.source(index);
    if (code === NONE) return `source ${index} is missing`;
    if (sources[index]?.scalar && isVgpr(code)) return `source ${index} must be scalar`;
    if (opcode.format === 'VINTERP' && !isVgpr(code)) return 'interpolation reads only VGPRs';
    const hasSign = ((instruction.neg | instruction.abs) >> index) & 1;
    const takesSign = sources[index]?.fourBytes
      ? has(opcode, Property.signed) && instruction.abs === 0
      : sources[index]?.float;
    if (hasSign && !takesSign) return `source ${index} is no float, so takes no sign modifier`;
  }
  if (opcode.dst && opcode.dst.scalar === isVgpr(instruction.dst)) return 'its result is in the wrong register file';
  if (opcode.sdst && instruction.abs !== 0) return 'an instruction with a scalar result has no abs modifier';
  if (has(opcode, Property.shortOnly) && usesVop3(instruction)) return 'it has no VOP3 form';
  if (has(opcode, Property.fixedLiteral) && instruction.source(3 - secondFieldSource(opcode)) !== LITERAL) {
    return 'its constant must be the literal';
  }
  const readsLanes =
    (opcode.dst?.scalar === true && !opcode.dst.laneMask) ||
    opcode === op.v_permlane64_b32 ||
    opcode === op.v_permlane16_b32 ||
    opcode === op.v_permlanex16_b32;
  if ((readsLanes || opcode === op.v_swap_b32) && !isVgpr(src0)) return 'source 0 must be a VGPR';
  if (usesDpp(instruction)) {
    if (!isVgpr(src0) || (sources.length > 1 && !isVgpr(instruction.src1))) return 'DPP needs VGPR sources';
    if (usesLiteral(instruction)) return 'DPP takes no literal';
    if (opcode.dst?.bits === 64 || sources[0]?.bits === 64) return 'DPP does not apply to 64 bits';
  }
  const isWideShift = opcode === op.v_lshlrev_b64 || opcode === op.v_lshrrev_b64 || opcode === op.v_ashrrev_i64;
  const limit = isWideShift ? 1 : 2;
  const count = scalarInputs(instruction, []).length;
  return count > limit ? `it reads ${count} scalar values, and the constant bus carries ${limit}` : undefined;
}

const bankBit = (code: number, banks: number): number => (isVgpr(code) ? 1 << (code & (banks - 1)) : 0);

/** The banks of VGPRs that a half of a pair reads, as four bits for each of its three sources. */
export function banksRead({ op: opcode, dst, src0, src1, src2 }: Instruction): number {
  return bankBit(src0, 4) | (bankBit(src1, 4) << 4) | (bankBit(has(opcode, Property.readsDst) ? dst : src2, 2) << 8);
}

/** Says why `x` and `y` cannot be the first and second halves of a dual-issue pair, if they cannot. */
export function illegalPair(x: Instruction, y: Instruction): string | undefined {
  if (x.op.dualCode < 0 || x.op.dualCode >= 16 || y.op.dualCode < 0) return 'these opcodes cannot be paired';
  if (usesVop3(x) || usesVop3(y) || (x.flags | y.flags) & (Flag.dpp16 | Flag.dpp8)) return 'a pair takes no modifiers';
  if (((x.dst ^ y.dst) & 1) === 0) return 'the results of a pair must be one even and one odd register';
  const shared = banksRead(x) & banksRead(y);
  if (shared !== 0) return `both halves read source ${shared & 0xf ? 0 : shared & 0xf0 ? 1 : 2} from one VGPR bank`;
  return illegalScalarsOfPair(x, y);
}

/** The part of `illegalPair` that is about SGPRs and literals. */
export function illegalScalarsOfPair(x: Instruction, y: Instruction): string | undefined {
  if (usesLiteral(x) && usesLiteral(y) && (x.literal ^ y.literal) !== 0) return 'a pair has one literal';
  return scalarInputs(y, scalarInputs(x, [])).length > 2 ? 'a pair reads at most two scalar values' : undefined;
}
