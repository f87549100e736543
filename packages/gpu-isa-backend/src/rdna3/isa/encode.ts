/** Instructions to machine words. A value that does not fit its field is the caller's bug, and throws. */
import { Flag, type Instruction } from './instruction.js';
import { dualMark, layouts, shortSecond, vop3Bases, type Layout } from './layouts.js';
import { VGPR0 } from './operand.js';
import { printInstruction } from './print.js';
import { isConsecutive, usesDpp, usesLiteral, usesVop3 } from './shape.js';

function layoutOf(instruction: Instruction): Layout {
  if (!usesVop3(instruction)) return layouts[instruction.op.format];
  return instruction.op.sdst ? layouts.VOP3SD : layouts.VOP3;
}

/** In 32-bit words. */
export function instructionSize(instruction: Instruction): number {
  const { dual, addresses } = instruction;
  if (dual) return usesLiteral(instruction) || usesLiteral(dual) ? 3 : 2;
  const extended = usesLiteral(instruction) || usesDpp(instruction) || (addresses && !isConsecutive(addresses));
  return layoutOf(instruction).words + (extended ? 1 : 0);
}

/** The word offset of each instruction, and then of the end. */
export function instructionOffsets(instructions: readonly Instruction[]): Uint32Array {
  const offsets = new Uint32Array(instructions.length + 1);
  instructions.forEach((instruction, index) => (offsets[index + 1] = offsets[index] + instructionSize(instruction)));
  return offsets;
}

/** Also sets the `imm` of each branch that has a `target`. */
export function encode(instructions: readonly Instruction[]): Uint32Array {
  const words: number[] = [];
  const offsets = new Array<number>(instructions.length + 1);
  const branches: number[] = [];
  for (let index = 0; index < instructions.length; index++) {
    const instruction = instructions[index];
    offsets[index] = words.length;
    if (instruction.target >= 0) branches.push(index);
    if (instruction.dual !== undefined) encodePair(instruction, instruction.dual, words);
    else if (!encodeArithmetic(instruction, words)) encodeSingle(instruction, words);
  }
  offsets[instructions.length] = words.length;
  for (const index of branches) {
    const branch = instructions[index];
    branch.imm = offsets[branch.target] - offsets[index + 1];
    if (branch.imm !== (branch.imm << 16) >> 16) throw unencodable(branch, 'its target is too far');
    words[offsets[index]] = (words[offsets[index]] & ~0xffff) | (branch.imm & 0xffff);
  }
  const encoded = new Uint32Array(words.length);
  for (let i = 0; i < words.length; i++) encoded[i] = words[i];
  return encoded;
}

function unencodable(instruction: Instruction, reason: string): Error {
  return new RangeError(`cannot encode \`${printInstruction(instruction)}\`: ${reason}`);
}

/**
 * Half of all instructions are plain arithmetic in VOP2 or VOP3. This gives them the words that `encodeSingle` would,
 * with no call for each field. It returns false for any other.
 */
function encodeArithmetic(instruction: Instruction, words: number[]): boolean {
  const { op, dst, src0, src1, src2, neg, abs } = instruction;
  const isUnusual = (instruction.flags & ~Flag.wave64) | instruction.opsel | instruction.omod | ((neg | abs) >> 3);
  const isInRange = dst >> 8 === 1 && (src0 | src1 | Math.max(src2, 0)) >> 9 === 0;
  if (!op.isPlainVector || isUnusual !== 0 || !isInRange || (op.format !== 'VOP2' && op.format !== 'VOP3'))
    return false;
  if (usesVop3(instruction)) {
    const code = op.format === 'VOP2' ? op.code + (vop3Bases.VOP2 ?? 0) : op.code;
    const third = op.sources.length > 2 ? Math.max(src2, 0) : 0;
    words.push(layouts.VOP3.mark | (code << 16) | (abs << 8) | (dst - VGPR0));
    words.push((neg << 29) | (third << 18) | (src1 << 9) | src0);
  } else words.push((op.code << 25) | ((dst - VGPR0) << 17) | (shortSecond.get(instruction) << 9) | src0);
  if (usesLiteral(instruction)) words.push(instruction.literal | 0);
  return true;
}

function encodeSingle(instruction: Instruction, words: number[]): void {
  const { op, addresses } = instruction;
  const layout = layoutOf(instruction);
  const isVop3 = layout === layouts.VOP3 || layout === layouts.VOP3SD;
  let first = layout.mark | ((op.code + (isVop3 ? (vop3Bases[op.format] ?? 0) : 0)) << layout.opcode[0]);
  let second = 0;
  for (let i = 0; i < layout.fields.length; i++) {
    const field = layout.fields[i];
    const value = field[2].get(instruction);
    if (value === 0) continue;
    const lowBit = field[0];
    if ((value & ((1 << field[1]) - 1)) !== value)
      throw unencodable(instruction, `the field at bit ${lowBit} overflows`);
    if (lowBit < 32) first |= value << lowBit;
    else second |= value << lowBit;
  }
  words.push(first);
  if (layout.words === 2) words.push(second);
  if (addresses) encodeAddresses(addresses, words);
  else if (usesDpp(instruction)) words.push(dppWord(instruction, layout.words === 1));
  else if (usesLiteral(instruction)) words.push(instruction.literal | 0);
}

/** Completes the image instruction in the last two words. Addresses that are scattered take a third. */
function encodeAddresses(addresses: readonly number[], words: number[]): void {
  words[words.length - 1] |= addresses[0] - VGPR0;
  if (isConsecutive(addresses)) return;
  words[words.length - 2] |= 1;
  words.push(addresses.slice(1, 5).reduce((word, code, index) => word | ((code - VGPR0) << (8 * index)), 0));
}

function dppWord({ src0, dpp, flags, neg, abs }: Instruction, holdsSigns: boolean): number {
  const word = (src0 - VGPR0) | (dpp << 8);
  if (flags & Flag.dpp8) return word;
  const signs = holdsSigns ? (neg & 1) | ((abs & 1) << 1) | ((neg & 2) << 1) | ((abs & 2) << 2) : 0;
  return word | (flags & Flag.fetchInactive ? 1 << 18 : 0) | (flags & Flag.boundControl ? 1 << 19 : 0) | (signs << 20);
}

function encodePair(x: Instruction, y: Instruction, words: number[]): void {
  const expressible = x.op.dualCode >= 0 && x.op.dualCode < 16 && y.op.dualCode >= 0 && (x.dst ^ y.dst) & 1;
  if (!expressible || usesVop3(x) || usesVop3(y)) throw unencodable(x, 'these cannot be paired');
  words.push(dualMark | (x.op.dualCode << 22) | (y.op.dualCode << 17) | (shortSecond.get(x) << 9) | x.src0);
  words.push(((x.dst - VGPR0) << 24) | (((y.dst - VGPR0) >> 1) << 17) | (shortSecond.get(y) << 9) | y.src0);
  if (usesLiteral(x)) words.push(x.literal | 0);
  else if (usesLiteral(y)) words.push(y.literal | 0);
}
