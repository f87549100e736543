import { encode, illegalOperand, op, printInstruction, type Instruction } from '../isa/index.js';
import { isBranch, lastOf, type Code } from './code.js';
import { placeConstantData } from './constant-data.js';
import { bridgeFarBranches } from './far-branches.js';

/** No shorter list can need a far branch. */
const shortList = 4096;

function checkOperands(instruction: Instruction): void {
  const problem = illegalOperand(instruction);
  if (problem) throw new Error(`'${printInstruction(instruction)}' is illegal: ${problem}`);
}

export interface Assembled {
  readonly list: readonly Instruction[];
  /** The instructions, and then `data`. */
  readonly words: Uint32Array;
  readonly data: readonly number[];
}

/** Joins the blocks into one list, in which branches name instructions, and encodes it. */
export function assemble(code: Code, constantData: readonly number[], validate: boolean): Assembled {
  const starts: number[] = [];
  let list: Instruction[] = [];
  for (const block of code) {
    starts.push(list.length);
    for (let i = 0; i < block.length; i++) list.push(block[i]);
  }
  for (const block of code) {
    const last = lastOf(block);
    if (isBranch(last)) last.target = starts[last.target];
  }
  if (validate) list.forEach(checkOperands);
  if (list.length > shortList) list = bridgeFarBranches(list);
  if (constantData.length === 0 || !list.some(({ op: opcode }) => opcode === op.s_getpc_b64))
    return { list, words: encode(list), data: [] };
  const data = placeConstantData(list, constantData);
  return { list, words: Uint32Array.from([...encode(list), ...data]), data };
}
