import { ABSENT, Effect, isConstant, isValue, Kind, pinned, type Operand } from '../../machine/index.js';
import { packed } from '../../machine/lists.js';
import type { LaneMask } from '../chip.js';
import { has, op, Property, type Opcode, type OperandType } from '../isa/index.js';
import { Instr, modifiers, unmodified, type PayloadOf, type ScalarFormat, type VectorFormat } from '../ssa/instr.js';
import { SGPR, VGPR, type Block, type Program } from '../ssa/program.js';

export type VectorOpcode = Opcode<VectorFormat>;
export type ScalarOpcode = Opcode<ScalarFormat>;

/** An operand, or a tuple of them. */
export type Operands = Operand | readonly Operand[];

const widthOf = (operands: Operands): number => (typeof operands === 'number' ? 1 : operands.length);

/** Several times as fast as `flat`. The copy at the end drops the spare slots of an array that has grown. */
function flatten(list: readonly Operands[]): Operand[] {
  if (list.length === 0) return [];
  const first = list[0];
  if (list.length === 1) return typeof first === 'number' ? [first] : packed(first);
  const words: Operand[] = [];
  for (const operands of list) {
    if (typeof operands === 'number') words.push(operands);
    else for (let i = 0; i < operands.length; i++) words.push(operands[i] | 0);
  }
  return words.slice();
}

function widthsOf(list: readonly Operands[]): number[] {
  if (list.length === 1) return [widthOf(list[0])];
  if (list.length === 2) return [widthOf(list[0]), widthOf(list[1])];
  const widths: number[] = [];
  for (const operands of list) widths.push(widthOf(operands));
  return widths;
}

/** One of the source's lists of statements. What is built in it can be used again for as long as it is open. */
export interface Scope {
  open: boolean;
}

/** Appends machine instructions to a block. An operand may be of any kind: `legalize` makes the copies. */
export class Builder {
  block: Block;
  scope: Scope = { open: true };
  readonly zero: Operand;
  /** The instructions for lane masks. */
  readonly masks: LaneMask;
  /** The registers of `masks`, as operands. */
  readonly liveLanes: Operand;
  readonly terminatedLanes: Operand;

  constructor(readonly program: Program) {
    this.block = program.addBlock();
    this.zero = program.constant(0);
    this.masks = program.chip.laneMask;
    this.liveLanes = pinned(this.masks.registers.live);
    this.terminatedLanes = pinned(this.masks.registers.terminated);
  }

  constant(bits: number): Operand {
    return this.program.constant(bits);
  }

  /** A constant's bits, signed. */
  bitsOf(operand: Operand): number | undefined {
    return isConstant(operand) ? this.program.bitsOf(operand) : undefined;
  }

  isScalar(operand: Operand): boolean {
    return !this.program.inVgpr(operand);
  }

  values(file: number, count: number): number[] {
    if (count === 1) return [this.program.newValue(file)];
    const values: number[] = [];
    while (values.length < count) values.push(this.program.newValue(file));
    return values;
  }

  emit<Row extends Opcode>(
    opcode: Row,
    defs: readonly Operands[],
    uses: readonly Operands[],
    data: PayloadOf<Row>,
    effects = 0,
  ): Instr<PayloadOf<Row>> {
    const instr = new Instr(Kind.target, opcode, data, flatten(defs), flatten(uses));
    if (instr.defs.length !== defs.length) instr.defWidths = widthsOf(defs);
    if (instr.uses.length !== uses.length) instr.useWidths = widthsOf(uses);
    instr.effects = effects;
    const { unit } = opcode;
    const isLoad = defs.length > 0 && unit !== 'valu' && unit !== 'salu' && unit !== 'control';
    if (isLoad) instr.latency = this.program.chip.latencies[unit];
    this.block.instrs.push(instr);
    return instr;
  }

  /** An ALU instruction with one result and no tuples. */
  alu(opcode: VectorOpcode | ScalarOpcode, a: Operand, b = ABSENT, c = ABSENT): number {
    const isVector = opcode.unit === 'valu';
    const result = isVector ? this.vectorResult(opcode.dst) : this.program.newValue(SGPR);
    const uses = b === ABSENT ? [a] : c === ABSENT ? [a, b] : [a, b, c];
    this.block.instrs.push(new Instr(Kind.target, opcode, isVector ? unmodified : undefined, [result], uses));
    return result;
  }

  /** One of the instructions of `masks`, whose result is a lane mask. */
  mask(opcode: ScalarOpcode, a: Operand, b = ABSENT): number {
    const result = this.program.newMask();
    this.block.instrs.push(new Instr(Kind.target, opcode, undefined, [result], b === ABSENT ? [a] : [a, b]));
    return result;
  }

  /** The number of each lane in its wave, plus `first`. */
  laneIndex(first = this.zero): Operand {
    return this.masks.countBelow.reduce((count, opcode) => this.alu(opcode, this.constant(-1), count), first);
  }

  /** A vector instruction that may have 64-bit operands or results. Returns the words of the first result. */
  wide(opcode: VectorOpcode, ...uses: Operands[]): number[] {
    const result = opcode.dst?.dwords === 2 ? this.values(VGPR, 2) : [this.vectorResult(opcode.dst)];
    const sources = uses.map((use, i) => {
      // A double whose low word is zero can be a constant operand, given by its high word.
      const isShort = typeof use !== 'number' && use[0] === this.zero && isConstant(use[1]);
      return isShort && opcode.sources[i]?.float ? use[1] : use;
    });
    this.emit(opcode, opcode.sdst ? [result, this.program.newMask()] : [result], sources, unmodified);
    return result;
  }

  private vectorResult(type: OperandType | undefined): number {
    return type?.laneMask ? this.program.newMask() : this.program.newValue(type?.scalar ? SGPR : VGPR);
  }

  /** The instruction just made. */
  get last(): Instr {
    return this.block.instrs[this.block.instrs.length - 1];
  }

  /** Uses the scalar unit if both operands are there. */
  either(scalar: ScalarOpcode, vector: VectorOpcode, a: Operand, b: Operand): number {
    if (this.isScalar(a) && this.isScalar(b)) return this.alu(scalar, a, b);
    return has(vector, Property.reversed) ? this.alu(vector, b, a) : this.alu(vector, a, b);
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
  dpp(opcode: VectorOpcode, control: number, a: Operand, b = ABSENT): number {
    const result = this.alu(opcode, a, b);
    this.last.data = modifiers(0, 0, false, control);
    return result;
  }

  /** An instruction that nothing may move across, since it changes `exec` or another pinned register. */
  control(opcode: ScalarOpcode, result: Operand, ...uses: Operand[]): Instr {
    const instr = new Instr(Kind.target, opcode, undefined, result === ABSENT ? [] : [result], packed(uses));
    instr.effects = has(opcode, Property.branch) ? Effect.barrier | Effect.terminator : Effect.barrier;
    this.block.instrs.push(instr);
    return instr;
  }

  /** A wait or a meeting of waves. Accesses of memory that may change stay on their side, and other work may cross. */
  fence(opcode: ScalarOpcode, ...uses: Operand[]): void {
    this.control(opcode, ABSENT, ...uses).effects = Effect.writes;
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
