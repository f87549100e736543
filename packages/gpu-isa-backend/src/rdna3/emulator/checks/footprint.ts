/** Which registers an instruction touches, as lists of operand codes. */
import {
  EXEC,
  has,
  isScalarRegister,
  isVgpr,
  M0,
  maskWidth,
  op,
  operandWidth,
  Property,
  resultWidth,
  VCC,
  type Instruction,
} from '../../isa/index.js';

export interface Footprint {
  readonly reads: readonly number[];
  readonly writes: readonly number[];
}

function addRange(codes: number[], first: number, width: number): void {
  if (!isVgpr(first) && !isScalarRegister(first)) return;
  for (let index = 0; index < width; index++) codes.push(first + index);
}

export function footprintOf(instruction: Instruction): Footprint {
  const reads = [...(instruction.addresses ?? [])];
  const writes: number[] = [];
  for (let half: Instruction | undefined = instruction; half; half = half.dual) {
    const opcode = half.op;
    for (let index = 0; index < 4; index++) addRange(reads, half.source(index), operandWidth(half, index));
    addRange(writes, half.dst, resultWidth(half));
    if (opcode.sdst) addRange(writes, half.sdst, maskWidth(half));
    if (opcode === op.v_swap_b32) writes.push(half.src0);
    // A load of half a register merges when it returns, and reads nothing when it is issued.
    if (has(opcode, Property.readsDst) && !has(opcode, Property.load)) addRange(reads, half.dst, resultWidth(half));
    if (has(opcode, Property.readsVcc)) addRange(reads, VCC, maskWidth(half));
    // An export reads its lanes as late as its data.
    if (opcode.unit === 'export') addRange(reads, EXEC, maskWidth(half));
    if (has(opcode, Property.writesExec)) addRange(writes, EXEC, maskWidth(half));
    if (has(opcode, Property.readsM0)) reads.push(M0);
  }
  return { reads, writes };
}
