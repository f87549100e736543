import { CompileError } from '@tepui/core';
import { encode, illegalOperand, instructionOffsets, printInstruction, type Instruction } from '../isa/index.js';
import { isBranch, type Code } from './code.js';

const maxBranchWords = 0x7fff;

/** Joins the blocks into one list, in which branches name instructions, and encodes it. */
export function assemble(code: Code, validate: boolean): { list: Instruction[]; words: Uint32Array } {
  const starts = [0];
  code.forEach((block, index) => starts.push(starts[index] + block.length));
  const list = code.flat();
  const offsets = instructionOffsets(list);
  list.forEach((instruction, index) => {
    const problem = validate ? illegalOperand(instruction) : undefined;
    if (problem) throw new Error(`'${printInstruction(instruction)}' is illegal: ${problem}`);
    if (!isBranch(instruction)) return;
    instruction.target = starts[instruction.target];
    if (Math.abs(offsets[instruction.target] - offsets[index + 1]) > maxBranchWords) {
      throw CompileError.of('limit', 'a branch spans more than 128 KiB of code');
    }
  });
  return { list, words: encode(list) };
}
