import { Instruction, op, type OpcodeName } from '../index.js';

/** An instruction from its mnemonic, its result and sources in order, and any other fields. */
export function build(name: OpcodeName, operands: number[] = [], fields: Partial<Instruction> = {}): Instruction {
  return Object.assign(new Instruction(op[name], ...operands), fields);
}
