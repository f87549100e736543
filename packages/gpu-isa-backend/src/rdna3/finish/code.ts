/** Physical code: what the passes after register allocation work on. */
import { constant32, EXEC, has, Instruction, isScalarRegister, isVgpr, M0, NONE, op } from '../isa/index.js';
import { operandWidth, Property, resultWidth, SCC, VCC, type Opcode } from '../isa/index.js';

/** A list of blocks, each of which falls into the next. Only a block's last instruction may branch, to a block. */
export type Code = Instruction[][];

export const isBranch = (instruction: Instruction | undefined): instruction is Instruction =>
  instruction !== undefined && has(instruction.op, Property.branch);

export function successors(code: Code, index: number): number[] {
  const last = code[index].at(-1);
  const fallsThrough = index + 1 < code.length && last?.op !== op.s_branch && last?.op !== op.s_endpgm;
  if (isBranch(last)) return fallsThrough ? [index + 1, last.target] : [last.target];
  return fallsThrough ? [index + 1] : [];
}

export function withImmediate(opcode: Opcode, imm: number, src0 = NONE): Instruction {
  const instruction = new Instruction(opcode, NONE, src0);
  instruction.imm = imm;
  return instruction;
}

/** Makes a source the given 32 bits. */
export function withConstant(instruction: Instruction, index: number, bits: number): Instruction {
  instruction.setSource(index, constant32(bits));
  instruction.literal = bits;
  return instruction;
}

function addRange(out: number[], code: number, width: number): void {
  if (isVgpr(code) || isScalarRegister(code)) for (let i = 0; i < width; i++) out.push(code + i);
}

const runsForEachLane = ({ unit }: Opcode): boolean => unit !== 'salu' && unit !== 'smem' && unit !== 'control';

/** Adds the code of each register that an instruction reads to `out`, EXEC and SCC included. */
export function registersRead(instruction: Instruction, out: number[] = []): number[] {
  const { op: opcode, addresses, dual } = instruction;
  const { sources, unit } = opcode;
  for (let i = 0; i < sources.length; i++) {
    addRange(out, instruction.source(i), unit === 'vmem' ? operandWidth(instruction, i) : (sources[i]?.dwords ?? 0));
  }
  if (addresses) out.push(...addresses);
  if (has(opcode, Property.readsDst)) addRange(out, instruction.dst, resultWidth(instruction));
  if (runsForEachLane(opcode) || has(opcode, Property.readsExec)) out.push(EXEC);
  if (has(opcode, Property.readsScc)) out.push(SCC);
  if (has(opcode, Property.readsVcc)) out.push(VCC);
  if (has(opcode, Property.readsM0)) out.push(M0);
  return dual ? registersRead(dual, out) : out;
}

export function registersWritten(instruction: Instruction, out: number[] = []): number[] {
  const { op: opcode, dual } = instruction;
  addRange(out, instruction.dst, resultWidth(instruction));
  if (opcode.sdst) addRange(out, instruction.sdst, 1);
  if (opcode === op.v_swap_b32) out.push(instruction.src0);
  if (has(opcode, Property.writesExec)) out.push(EXEC);
  if (has(opcode, Property.writesScc)) out.push(SCC);
  return dual ? registersWritten(dual, out) : out;
}

const scalarProperties =
  Property.readsScc | Property.readsVcc | Property.readsM0 | Property.writesExec | Property.writesScc;

/** Whether `exec` is the only scalar register that it reads, and it writes none. Most instructions are such. */
export function touchesOnlyVgprs(instruction: Instruction): boolean {
  const { op: opcode, dst, dual } = instruction;
  if (opcode.unit !== 'valu' || opcode.sdst || dual || !isVgpr(dst) || has(opcode, scalarProperties)) return false;
  for (let i = 0; i < opcode.sources.length; i++) if (isScalarRegister(instruction.source(i))) return false;
  return true;
}
