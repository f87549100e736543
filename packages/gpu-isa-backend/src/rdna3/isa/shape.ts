/** What follows from an instruction's operands and modifiers: its register counts, and which form it takes. */
import { Flag, type Instruction } from './instruction.js';
import { has, Property, type Opcode, type OperandType } from './opcode.js';
import { op } from './opcodes.js';
import { isVgpr, LITERAL, NONE, NULL, VCC, VGPR0 } from './operand.js';

/** By `Dim`: how many coordinates there are, and how many of them have gradients. */
export const coordinateCounts: readonly number[] = [1, 2, 3, 3, 2, 3, 3, 4];
export const gradientCounts: readonly number[] = [1, 2, 3, 2, 1, 2, 2, 2];

const anyDpp = Flag.dpp16 | Flag.dpp8;

export function countBits(value: number): number {
  const pairs = value - ((value >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export const usesDpp = (instruction: Instruction): boolean => (instruction.flags & anyDpp) !== 0;

/** How many registers a lane mask takes, such as `exec`. */
export const maskWidth = ({ flags }: Instruction): number => (flags & Flag.wave64 ? 2 : 1);

/** Whether a flat instruction has a scalar address. */
export const hasScalarAddress = ({ src2 }: Instruction): boolean => src2 !== NONE && src2 !== NULL;

/** How many address words an image instruction takes. */
export function imageAddressCount({ op: opcode, dim, flags }: Instruction): number {
  const leading = countBits(opcode.properties & (Property.texelOffset | Property.bias | Property.compare));
  const gradients = has(opcode, Property.gradients) ? 2 * gradientCounts[dim] : 0;
  const coordinates = opcode === op.image_get_resinfo ? 0 : coordinateCounts[dim];
  const trailing = coordinates + (has(opcode, Property.lod | Property.lodClamp) ? 1 : 0);
  return leading + gradients + (flags & Flag.a16 ? Math.ceil(trailing / 2) : trailing);
}

function imageDataWidth({ op: opcode, dmask, flags }: Instruction): number {
  const channels = has(opcode, Property.gather) ? 4 : countBits(dmask);
  return flags & Flag.d16 ? Math.ceil(channels / 2) : channels;
}

/** How many registers `dst` names, or 0. */
export function resultWidth(instruction: Instruction): number {
  const { op: opcode, flags } = instruction;
  if (!opcode.dst) return 0;
  if (opcode.unit !== 'vmem') return opcode.dst.laneMask ? maskWidth(instruction) : opcode.dst.dwords;
  if (has(opcode, Property.atomic) && !(flags & Flag.glc)) return 0;
  const status = flags & (Flag.tfe | Flag.lwe) ? 1 : 0;
  if (opcode.format !== 'MIMG') return opcode.dst.dwords + status;
  return imageDataWidth(instruction) / (opcode === op.image_atomic_cmpswap ? 2 : 1) + status;
}

/** How many registers a source names, or 0. */
export function operandWidth(instruction: Instruction, index: number): number {
  const { op: opcode, flags } = instruction;
  const type = opcode.sources[index];
  if (!type || instruction.source(index) === NONE) return 0;
  if (opcode.unit !== 'vmem') return type.laneMask ? maskWidth(instruction) : type.dwords;
  if (index === 1 && opcode.format === 'MIMG') return imageDataWidth(instruction);
  if (index !== 0) return type.dwords;
  if (opcode.format === 'GLOBAL' && hasScalarAddress(instruction)) return 1;
  const isBuffer = opcode.format === 'MUBUF' || opcode.format === 'MTBUF';
  return isBuffer ? countBits(flags & (Flag.offen | Flag.idxen)) : type.dwords;
}

/** The source that VOP2's second field holds. */
export function secondFieldSource(opcode: Opcode): number {
  return opcode === op.v_fmamk_f32 || opcode === op.v_fmamk_f16 ? 2 : 1;
}

/** In the short forms, the top bit of a 16-bit operand's VGPR number picks a half. */
function reachesHalves({ op: opcode, dst, src0 }: Instruction, second: number): boolean {
  const reaches = (code: number, type: OperandType | undefined): boolean => type?.bits !== 16 || code < VGPR0 + 128;
  return reaches(dst, opcode.dst) && reaches(src0, opcode.sources[0]) && reaches(second, opcode.sources[1]);
}

/** Whether the 32-bit VOP1, VOP2 or VOPC form can express this instruction. */
export function fitsShortForm(instruction: Instruction): boolean {
  const { op: opcode, flags } = instruction;
  const { format, sources } = opcode;
  if (format !== 'VOP2' && format !== 'VOP1' && format !== 'VOPC') return false;
  if (((flags & Flag.clamp) | instruction.omod | instruction.opsel) !== 0) return false;
  if ((instruction.neg | instruction.abs) !== 0 && !(flags & Flag.dpp16)) return false;
  const second = secondFieldSource(opcode) === 1 ? instruction.src1 : instruction.src2;
  if (opcode.hasHalves && !reachesHalves(instruction, second)) return false;
  if (format === 'VOP1') return true;
  if (!isVgpr(second)) return false;
  if (opcode.isPlainVector) return true;
  if (format === 'VOPC') return instruction.dst === VCC || has(opcode, Property.writesExec);
  return (!opcode.sdst || instruction.sdst === VCC) && (!sources[2]?.scalar || instruction.src2 === VCC);
}

/** Whether it is encoded as VOP3, natively or in place of a short form. */
export function usesVop3(instruction: Instruction): boolean {
  const { format } = instruction.op;
  if (format !== 'VOP1' && format !== 'VOP2' && format !== 'VOPC') return format === 'VOP3';
  return (instruction.flags & Flag.vop3) !== 0 || !fitsShortForm(instruction);
}

export function usesLiteral({ src0, src1, src2 }: Instruction): boolean {
  return src0 === LITERAL || src1 === LITERAL || src2 === LITERAL;
}

export function isConsecutive(codes: readonly number[], from = 0): boolean {
  return codes.every((code, index) => index <= from || code === codes[index - 1] + 1);
}
