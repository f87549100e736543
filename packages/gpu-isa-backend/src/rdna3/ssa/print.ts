/** RDNA3's instructions in printed machine SSA. Modifiers are spelt much as in assembly. */
import { printMachineFunction } from '../../machine/index.js';
import { bufferFormatNames, constant32, Dim, Flag, isInlineFloat, printExportTarget } from '../isa/index.js';
import { printInlineFloat, printLanePattern, printRegister } from '../isa/index.js';
import { hasFormat, isMemoryAccess, isVectorAlu, type Instr, type LaneAccess, type Modifiers } from './instr.js';
import { Tag, type Program } from './program.js';
import { describePayload } from './pseudo.js';

const wordIf = (condition: boolean | number, word: string): string[] => (condition ? [word] : []);

function accessWords({ flags, withoutHelpers }: LaneAccess): string[] {
  const named = Object.entries(Flag).flatMap(([name, bit]) => wordIf(flags & bit, name));
  return [...named, ...wordIf(withoutHelpers, 'without_helpers')];
}

/** The words that follow the operands. */
function payloadWords(instr: Instr): string[] {
  if (isVectorAlu(instr)) {
    const { clamp, lanePattern, opsel, opselHi, neg, abs } = instr.data;
    const masks = { op_sel: opsel, op_sel_hi: opselHi, ...(instr.op.dst?.packed && { neg_lo: neg, neg_hi: abs }) };
    const halves = Object.entries(masks).flatMap(([name, bits]) => wordIf(bits, `${name}:${bits}`));
    return [
      ...halves,
      ...wordIf(clamp, 'clamp'),
      ...(lanePattern === undefined ? [] : [printLanePattern(lanePattern)]),
    ];
  }
  if (isMemoryAccess(instr)) {
    const { offset, bufferFormat } = instr.data;
    const format = wordIf(bufferFormat, `format:${bufferFormatNames[bufferFormat]}`);
    return [...format, ...wordIf(offset, `offset:${offset}`), ...accessWords(instr.data)];
  }
  if (hasFormat(instr, 'SMEM')) {
    return [
      ...wordIf(instr.data.offset, `offset:${instr.data.offset}`),
      ...wordIf(instr.data.isDescriptor, 'descriptor'),
    ];
  }
  if (hasFormat(instr, 'MIMG')) {
    return [
      `dmask:0x${instr.data.dmask.toString(16)}`,
      `dim:${Object.keys(Dim)[instr.data.dim]}`,
      ...accessWords(instr.data),
    ];
  }
  if (hasFormat(instr, 'LDSDIR')) return [`attr${instr.data.attribute}.${'xyzw'[instr.data.channel]}`];
  if (hasFormat(instr, 'EXP')) {
    const { target, done, needsLanes } = instr.data;
    return [printExportTarget(target), ...wordIf(done, 'done'), ...wordIf(needsLanes, 'needs_lanes')];
  }
  return [describePayload(instr)];
}

function withSign(operand: string, index: number, { neg, abs }: Modifiers): string {
  const magnitude = (abs >> index) & 1 ? `|${operand}|` : operand;
  return (neg >> index) & 1 ? `-${magnitude}` : magnitude;
}

function instruction(instr: Instr, operands: string[]): string {
  const signed =
    isVectorAlu(instr) && !instr.op.dst?.packed
      ? operands.map((operand, index) => withSign(operand, index, instr.data))
      : operands;
  return [instr.op.name, signed.join(', '), ...payloadWords(instr)].filter((part) => part !== '').join(' ');
}

export function printProgram(program: Program): string {
  return printMachineFunction(program, {
    instruction,
    register: printRegister,
    type: (value) => (program.hasTag(value, Tag.laneMask) ? 'mask' : undefined),
    constant: (bits) => (isInlineFloat(constant32(bits)) ? printInlineFloat(constant32(bits)) : undefined),
  });
}
