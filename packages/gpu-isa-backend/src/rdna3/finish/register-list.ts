/** Which registers a physical instruction reads and writes. */
import { EXEC, has, isScalarRegister, isVgpr, M0, op, operandWidth, Property, resultWidth } from '../isa/index.js';
import { EXEC_HI, Flag, maskWidth, SCC, VCC, VCC_HI, type Instruction, type Opcode } from '../isa/index.js';

const implicitReads = Property.readsDst | Property.readsScc | Property.readsVcc | Property.readsM0;
const isRegister = (code: number): boolean => isVgpr(code) || isScalarRegister(code);
const runsForEachLane = ({ unit }: Opcode): boolean => unit !== 'salu' && unit !== 'smem' && unit !== 'control';

/** Register codes, in storage that is used again: making a list for each instruction costs more than filling it. */
export class RegisterList {
  /** Only the first `length` count. */
  readonly codes: number[] = [];
  length = 0;

  /** Becomes the registers that an instruction reads, EXEC and SCC included. */
  readBy(instruction: Instruction): this {
    this.length = 0;
    this.addRead(instruction);
    return this;
  }

  writtenBy(instruction: Instruction): this {
    this.length = 0;
    this.addWritten(instruction);
    return this;
  }

  addRead(instruction: Instruction): void {
    if (isPlainVector(instruction)) {
      this.addNarrowSources(instruction);
      this.add(EXEC);
      if (has(instruction.op, Property.readsDst)) this.add(instruction.dst);
    } else this.addReadByAny(instruction);
    if (instruction.dual !== undefined) this.addRead(instruction.dual);
  }

  addWritten(instruction: Instruction): void {
    if (isPlainVector(instruction) && instruction.op !== op.v_swap_b32) this.add(instruction.dst);
    else this.addWrittenByAny(instruction);
    if (instruction.dual !== undefined) this.addWritten(instruction.dual);
  }

  some(test: (code: number) => boolean): boolean {
    for (let i = 0; i < this.length; i++) if (test(this.codes[i])) return true;
    return false;
  }

  private addReadByAny(instruction: Instruction): void {
    const { op: opcode } = instruction;
    const { sources } = opcode;
    if (opcode.isNarrowAlu) this.addNarrowSources(instruction);
    else if (opcode.unit === 'vmem') this.addMemoryOperands(instruction);
    else for (let i = 0; i < sources.length; i++) this.addRange(instruction.source(i), sources[i]?.dwords ?? 0);
    if (runsForEachLane(opcode) || has(opcode, Property.readsExec)) this.add(EXEC);
    if (has(opcode, implicitReads)) this.addImplicitlyRead(instruction);
    if (instruction.flags & Flag.wave64) this.addUpperHalves(instruction);
  }

  private addWrittenByAny(instruction: Instruction): void {
    const { op: opcode } = instruction;
    if (opcode.isNarrowAlu && isVgpr(instruction.dst)) this.add(instruction.dst);
    else this.addRange(instruction.dst, resultWidth(instruction));
    if (opcode.sdst) this.addRange(instruction.sdst, maskWidth(instruction));
    if (opcode === op.v_swap_b32) this.add(instruction.src0);
    if (has(opcode, Property.writesExec)) this.addRange(EXEC, maskWidth(instruction));
    if (has(opcode, Property.writesScc)) this.add(SCC);
  }

  private addNarrowSources({ src0, src1, src2 }: Instruction): void {
    const { codes } = this;
    let { length } = this;
    if (isRegister(src0)) codes[length++] = src0;
    if (isRegister(src1)) codes[length++] = src1;
    if (isRegister(src2)) codes[length++] = src2;
    this.length = length;
  }

  private addMemoryOperands(instruction: Instruction): void {
    const { op: opcode, addresses } = instruction;
    for (let i = 0; i < opcode.sources.length; i++) this.addRange(instruction.source(i), operandWidth(instruction, i));
    if (addresses) for (const code of addresses) this.add(code);
  }

  private addImplicitlyRead(instruction: Instruction): void {
    const { op: opcode } = instruction;
    if (has(opcode, Property.readsDst)) this.addRange(instruction.dst, resultWidth(instruction));
    if (has(opcode, Property.readsScc)) this.add(SCC);
    if (has(opcode, Property.readsVcc)) this.add(VCC);
    if (has(opcode, Property.readsM0)) this.add(M0);
  }

  /** Of the lane masks that it reads. */
  private addUpperHalves({ op: opcode, src2 }: Instruction): void {
    if (runsForEachLane(opcode) || has(opcode, Property.readsExec)) this.add(EXEC_HI);
    if (has(opcode, Property.readsVcc)) this.add(VCC_HI);
    if (opcode.sources[2]?.laneMask && isRegister(src2)) this.add(src2 + 1);
  }

  private add(code: number): void {
    this.codes[this.length++] = code;
  }

  private addRange(code: number, width: number): void {
    if (isRegister(code)) for (let i = 0; i < width; i++) this.add(code + i);
  }
}

/** For code that is not hot. */
export const registersRead = (instruction: Instruction): number[] => new RegisterList().readBy(instruction).codes;
export const registersWritten = (instruction: Instruction): number[] => new RegisterList().writtenBy(instruction).codes;

/** Whether it writes only VGPRs, and reads only `exec_lo` and narrow operands. Of a pair, this tells about the first half. */
export function isPlainVector({ op: opcode, flags }: Instruction): boolean {
  return opcode.isPlainVector && (flags & Flag.wave64) === 0;
}
