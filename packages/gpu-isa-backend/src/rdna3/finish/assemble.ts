import { encode, illegalOperand, printInstruction, type Instruction } from '../isa/index.js';
import { isBranch, type Code } from './code.js';
import { bridgeFarBranches } from './far-branches.js';

/** No shorter list can need a far branch. */
const shortList = 4096;

/** Joins the blocks into one list, in which branches name instructions, and encodes it. */
export function assemble(code: Code, validate: boolean): { list: Instruction[]; words: Uint32Array } {
  const starts: number[] = [];
  let list: Instruction[] = [];
  for (const block of code) {
    starts.push(list.length);
    for (const instruction of block) list.push(instruction);
  }
  for (const instruction of list) {
    const problem = validate ? illegalOperand(instruction) : undefined;
    if (problem) throw new Error(`'${printInstruction(instruction)}' is illegal: ${problem}`);
    if (isBranch(instruction)) instruction.target = starts[instruction.target];
  }
  if (list.length > shortList) list = bridgeFarBranches(list);
  return { list, words: encode(list) };
}
