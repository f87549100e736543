/** Instructions to assembly text, in the syntax that LLVM's assembler reads. */
import { realtimeMessage } from './immediates.js';
import { ExportTarget, type Instruction } from './instruction.js';
import { has, Property, type OperandType } from './opcode.js';
import {
  constant32,
  EXEC,
  EXEC_HI,
  inlineConstantWord,
  isInlineConstant,
  isInlineFloat,
  isVgpr,
  LITERAL,
  M0,
  NONE,
  NULL,
  SCC,
  VCC,
  VCC_HI,
  VGPR0,
} from './operand.js';
import { controlOperand, hex, modifiers } from './print-modifiers.js';
import { hasScalarAddress, isConsecutive, maskWidth, operandWidth, resultWidth, usesDpp, usesVop3 } from './shape.js';

// prettier-ignore
const specialNames: Partial<Record<number, string>> = {
  [NONE]: 'off', [VCC]: 'vcc_lo', [VCC_HI]: 'vcc_hi', [NULL]: 'null', [M0]: 'm0', [EXEC]: 'exec_lo', [EXEC_HI]: 'exec_hi',
  [SCC]: 'src_scc',
};
const floatNames = ['0.5', '-0.5', '1.0', '-1.0', '2.0', '-2.0', '4.0', '-4.0', '0.15915494309189532'];

export const printInlineFloat = (code: number): string => floatNames[code & 15];

export function printRegister(code: number, width = 1): string {
  const special = specialNames[code];
  if (special) return width === 2 ? special.replace('_lo', '') : special;
  const [file, index] = isVgpr(code) ? ['v', code - VGPR0] : ['s', code];
  return width > 1 ? `${file}[${index}:${index + width - 1}]` : `${file}${index}`;
}

function printConstant(code: number, literal: number, type: OperandType): string {
  if (code === LITERAL) return hex(literal >>> 0);
  return isInlineFloat(code) ? printInlineFloat(code) : String(inlineConstantWord(code, type) | 0);
}

function printSource(instruction: Instruction, index: number): string {
  const code = instruction.source(index);
  const type = instruction.op.sources[index];
  const isConstant = type !== undefined && (code === LITERAL || isInlineConstant(code));
  const plain = isConstant
    ? printConstant(code, instruction.literal, type)
    : printRegister(code, operandWidth(instruction, index));
  if (type?.packed || type?.fourBytes) return plain;
  const magnitude = (instruction.abs >> index) & 1 ? `|${plain}|` : plain;
  if (!((instruction.neg >> index) & 1)) return magnitude;
  // A minus sign would become part of the constant.
  return isConstant ? `neg(${magnitude})` : `-${magnitude}`;
}

function printAddresses({ addresses = [] }: Instruction): string {
  if (isConsecutive(addresses)) return printRegister(addresses[0], addresses.length);
  const listed = addresses.slice(0, 5).map((code, index) => printRegister(code, index < 4 ? 1 : addresses.length - 4));
  return `[${listed.join(', ')}]`;
}

export function printExportTarget(target: number): string {
  if (target < ExportTarget.mrtz) return `mrt${target}`;
  if (target === ExportTarget.mrtz) return 'mrtz';
  if (target < ExportTarget.prim) return `pos${target - ExportTarget.pos0}`;
  return target === ExportTarget.prim ? 'prim' : `dual_src_blend${target - ExportTarget.dualSource0}`;
}

const printQuestion = (code: number): string =>
  code === constant32(realtimeMessage) ? 'sendmsg(MSG_RTN_GET_REALTIME)' : hex(code);

function operands(instruction: Instruction): string[] {
  const { op, dst, sdst, src1, src3, offset, imm } = instruction;
  const width = resultWidth(instruction);
  const result = width > 0 ? [printRegister(dst, width)] : [];
  const present = (...indices: number[]): string[] =>
    indices.filter((index) => op.sources[index]).map((index) => printSource(instruction, index));
  const data = op.sources[1] ? present(1) : result;
  switch (op.format) {
    case 'SOPP':
      return instruction.target >= 0 ? [] : controlOperand(instruction);
    case 'SOP1':
      return [...result, ...(has(op, Property.load) ? [printQuestion(instruction.src0)] : present(0))];
    case 'SOPK':
      return [op.dst ? result[0] : instruction.src0 === NONE ? 'null' : present(0)[0], hex(imm & 0xffff)];
    case 'SMEM':
      if (!op.dst) return [];
      if (src1 === NONE || src1 === NULL) return [...result, ...present(0), hex(offset)];
      return [...result, ...present(0), present(1)[0] + (offset === 0 ? '' : ` offset:${hex(offset)}`)];
    case 'LDSDIR':
      return [...result, `attr${offset >> 2}.${'xyzw'[offset & 3]}`];
    case 'MUBUF':
    case 'MTBUF':
      return op.sources.length === 0 ? [] : [...data, ...present(0, 2), src3 === NONE ? 'null' : present(3)[0]];
    case 'MIMG':
      return [...data, printAddresses(instruction), ...present(2, 3)];
    case 'GLOBAL':
    case 'SCRATCH':
      return [...result, ...present(0, 1), ...(hasScalarAddress(instruction) ? present(2) : ['off'])];
    case 'VOPC':
      return [...(has(op, Property.writesExec) ? [] : result), ...present(0, 1)];
    default:
      return [
        ...result,
        ...(op.sdst ? [printRegister(sdst === NONE ? NULL : sdst, maskWidth(instruction))] : []),
        ...present(0, 1, 2, 3),
      ];
  }
}

function mnemonic(instruction: Instruction): string {
  const { op } = instruction;
  if (op.format === 'EXP') return `exp ${printExportTarget(instruction.exportTarget)}`;
  if (usesDpp(instruction)) return op.name + (usesVop3(instruction) || op.format === 'VOP3P' ? '_e64_dpp' : '_dpp');
  return op.format !== 'VOP3' && usesVop3(instruction) ? `${op.name}_e64` : op.name;
}

function printHalf(half: Instruction): string {
  const listed = operands(half).slice(0, half.op.sources[2]?.scalar ? 3 : 4);
  return `v_dual_${half.op.name.slice(2)} ${listed.join(', ')}`;
}

/** A branch's `target` is printed as `label` and that index. */
export function printInstruction(instruction: Instruction, label = '.L'): string {
  if (instruction.dual) return `${printHalf(instruction)} :: ${printHalf(instruction.dual)}`;
  const target = instruction.target >= 0 ? `${label}${instruction.target}` : '';
  const parts = [mnemonic(instruction), operands(instruction).join(', '), target, ...modifiers(instruction)];
  return parts.filter((part) => part !== '').join(' ');
}

/** Listings that share a file need different values of `label`. */
export function print(instructions: readonly Instruction[], label = '.L'): string {
  const targets = new Set(instructions.map((instruction) => instruction.target));
  const labelAt = (index: number): string => (targets.has(index) ? `${label}${index}:\n` : '');
  const lines = instructions.map(
    (instruction, index) => `${labelAt(index)}  ${printInstruction(instruction, label)}\n`,
  );
  return lines.join('') + labelAt(instructions.length);
}
