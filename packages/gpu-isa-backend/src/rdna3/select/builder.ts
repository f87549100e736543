import { ABSENT, Effect, isConstant, isValue, Kind, MachineInstr, type Operand } from '../../machine/index.js';
import { dpp16, Flag, has, Instruction, op, Property, type Opcode, type Unit } from '../isa/index.js';
import { inVgpr, SGPR, VGPR, type Block, type Instr, type Program } from '../ssa/program.js';

/** An operand, or a tuple of them. */
export type Operands = Operand | readonly Operand[];

/** Rough cycles until a result arrives. They only steer the scheduler. */
const latencies: Partial<Record<Unit, number>> = { vmem: 320, smem: 60, ds: 40, ldsdir: 20 };

const widthOf = (operands: Operands): number => (typeof operands === 'number' ? 1 : operands.length);

/** Several times as fast as `flat`, and the result has no spare room. */
function flatten(list: readonly Operands[]): Operand[] {
  let length = 0;
  for (const operands of list) length += widthOf(operands);
  const words = new Array<Operand>(length);
  let at = 0;
  for (const operands of list) {
    if (typeof operands === 'number') words[at++] = operands;
    else for (let i = 0; i < operands.length; i++) words[at++] = operands[i];
  }
  return words;
}

/** A list of the source. What is built in it can be used again for as long as it is open. */
export interface Scope {
  open: boolean;
}

/** Appends machine instructions to a block. An operand may be of any kind: `legalize` makes the copies. */
export class Builder {
  block: Block;
  scope: Scope = { open: true };
  readonly zero: Operand;

  constructor(readonly program: Program) {
    this.block = program.addBlock();
    this.zero = program.constant(0);
  }

  constant(bits: number): Operand {
    return this.program.constant(bits);
  }

  /** A constant's bits, signed. */
  bitsOf(operand: Operand): number | undefined {
    return isConstant(operand) ? this.program.bitsOf(operand) : undefined;
  }

  isScalar(operand: Operand): boolean {
    return !inVgpr(this.program, operand);
  }

  values(file: number, count: number): number[] {
    const values: number[] = [];
    while (values.length < count) values.push(this.program.newValue(file));
    return values;
  }

  emit(opcode: Opcode, defs: readonly Operands[], uses: readonly Operands[], effects = 0): Instr {
    const instr = new MachineInstr(Kind.target, new Instruction(opcode), flatten(defs), flatten(uses));
    if (instr.defs.length !== defs.length) instr.defWidths = defs.map(widthOf);
    if (instr.uses.length !== uses.length) instr.useWidths = uses.map(widthOf);
    instr.effects = effects;
    if (defs.length > 0) instr.latency = latencies[opcode.unit] ?? 0;
    this.block.instrs.push(instr);
    return instr;
  }

  /** An ALU instruction with one result and no tuples. */
  alu(opcode: Opcode, a: Operand, b = ABSENT, c = ABSENT): number {
    const result = this.program.newValue(opcode.unit === 'valu' && !opcode.dst?.scalar ? VGPR : SGPR);
    const uses = b === ABSENT ? [a] : c === ABSENT ? [a, b] : [a, b, c];
    this.block.instrs.push(new MachineInstr(Kind.target, new Instruction(opcode), [result], uses));
    return result;
  }

  /** Likewise with 64-bit operands or results. Returns the words of the first result. */
  wide(opcode: Opcode, ...uses: Operands[]): number[] {
    const result = this.values(opcode.dst?.scalar ? SGPR : VGPR, opcode.dst?.dwords ?? 1);
    const sources = uses.map((use, i) => {
      // A double whose low word is zero can be a constant operand, given by its high word.
      const isShort = typeof use !== 'number' && use[0] === this.zero && isConstant(use[1]);
      return isShort && opcode.sources[i]?.float ? use[1] : use;
    });
    this.emit(opcode, opcode.sdst ? [result, this.program.newValue(SGPR)] : [result], sources);
    return result;
  }

  /** The instruction just made. */
  get last(): Instr {
    return this.block.instrs[this.block.instrs.length - 1];
  }

  /** Uses the scalar unit if both operands are there. */
  either(scalar: Opcode, vector: Opcode, a: Operand, b: Operand): number {
    if (this.isScalar(a) && this.isScalar(b)) return this.alu(scalar, a, b);
    return vector.name.includes('rev_') ? this.alu(vector, b, a) : this.alu(vector, a, b);
  }

  add(operand: Operand, amount: number): Operand {
    const bits = this.bitsOf(operand);
    if (bits !== undefined) return this.constant(bits + amount);
    return amount === 0 ? operand : this.either(op.s_add_u32, op.v_add_nc_u32, this.constant(amount), operand);
  }

  /** A bit field of constant position. */
  field(operand: Operand, low: number, width: number, signed = false): Operand {
    const bits = this.bitsOf(operand);
    const top = (bits ?? 0) << (32 - low - width);
    if (bits !== undefined) return this.constant(signed ? top >> (32 - width) : top >>> (32 - width));
    if (this.isScalar(operand)) {
      return this.alu(signed ? op.s_bfe_i32 : op.s_bfe_u32, operand, this.constant(low | (width << 16)));
    }
    if (low === 0 && !signed) return this.alu(op.v_and_b32, this.constant(2 ** width - 1), operand);
    return this.alu(signed ? op.v_bfe_i32 : op.v_bfe_u32, operand, this.constant(low), this.constant(width));
  }

  copy(operand: Operand, file: number): number {
    const value = this.program.newValue(file);
    this.block.instrs.push(this.program.copy(value, operand));
    return value;
  }

  /** For a value that all active lanes agree on. */
  toScalar(operand: Operand): Operand {
    return this.isScalar(operand) ? operand : this.alu(op.v_readfirstlane_b32, operand);
  }

  /** Likewise, as a tuple of SGPRs. */
  scalarTuple(operands: readonly Operand[]): Operand[] {
    const scalars = operands.map((operand) => this.toScalar(operand));
    return scalars.some(isValue) ? scalars : scalars.map((operand) => this.copy(operand, SGPR));
  }

  /** An instruction whose first source comes from another lane, active or not. */
  dpp(opcode: Opcode, control: number, a: Operand, b = ABSENT): number {
    const result = this.alu(opcode, a, b);
    this.last.data.flags = Flag.dpp16 | Flag.boundControl | Flag.fetchInactive;
    this.last.data.dpp = dpp16(control);
    return result;
  }

  /** An instruction that nothing may move across, since it changes `exec` or another pinned register. */
  control(opcode: Opcode, result: Operand, ...uses: Operand[]): Instr {
    const instr = this.emit(opcode, result === ABSENT ? [] : [result], uses, Effect.barrier);
    if (has(opcode, Property.branch)) instr.effects |= Effect.terminator;
    return instr;
  }

  /** Builds in an earlier block: before `marker`, or else at its end. */
  within<T>(block: Block, marker: Instr | undefined, build: () => T): T {
    const current = this.block;
    const rest = marker ? block.instrs.splice(block.instrs.lastIndexOf(marker)) : [];
    this.block = block;
    const result = build();
    block.instrs.push(...rest);
    this.block = current;
    return result;
  }
}
