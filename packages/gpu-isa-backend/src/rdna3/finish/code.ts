/** Physical code: what the passes after register allocation work on. */
import { constant32, has, Instruction, NONE, op, printInstruction, Property, type Opcode } from '../isa/index.js';

/** A list of blocks, each of which falls into the next. Only a block's last instruction may branch, to a block. */
export type Code = Instruction[][];

export const isBranch = (instruction: Instruction | undefined): instruction is Instruction =>
  instruction !== undefined && has(instruction.op, Property.branch);

export const lastOf = (block: readonly Instruction[]): Instruction | undefined =>
  block.length > 0 ? block[block.length - 1] : undefined;

export function fallsThrough(code: Code, index: number): boolean {
  const last = lastOf(code[index])?.op;
  return index + 1 < code.length && last !== op.s_branch && last !== op.s_endpgm;
}

/** The block that one branches to, or -1. */
export function targetOf(block: readonly Instruction[]): number {
  const last = lastOf(block);
  return isBranch(last) ? last.target : -1;
}

export function successors(code: Code, index: number): number[] {
  const target = targetOf(code[index]);
  if (fallsThrough(code, index)) return target < 0 ? [index + 1] : [index + 1, target];
  return target < 0 ? [] : [target];
}

export function withImmediate(opcode: Opcode, imm: number, src0 = NONE): Instruction {
  const instruction = new Instruction(opcode, NONE, src0);
  instruction.imm = imm;
  return instruction;
}

/** Makes a source the given 32 bits. */
export function withConstant(instruction: Instruction, index: number, bits: number): Instruction {
  instruction.setSource(index, constant32(bits));
  instruction.literal = bits | 0;
  return instruction;
}

/** For each block, whether a branch goes there. */
export function branchTargets(code: Code): boolean[] {
  const isTarget = code.map(() => false);
  for (const block of code) {
    const last = lastOf(block);
    if (isBranch(last)) isTarget[last.target] = true;
  }
  return isTarget;
}

/** Assembly in which a label numbers a block. */
export function printCode(code: Code): string {
  const isTarget = branchTargets(code);
  const lines = code.flatMap((block, index) => [
    ...(isTarget[index] ? [`.L${index}:`] : []),
    ...block.map((instruction) => `  ${printInstruction(instruction)}`),
  ]);
  return lines.map((line) => `${line}\n`).join('');
}
