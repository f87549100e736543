/** Copies the operands that an instruction cannot read where they are, and tells the allocator what is shortest. */
import { ABSENT, Effect, isConstant, isPinned, isValue, type Operand } from '../../machine/index.js';
import { Insertions } from '../../machine/lists.js';
import { constant16, constant32, constant64, isInlineFloat, LITERAL, op, VCC, type OperandType } from '../isa/index.js';
import { become, is, isVectorAlu, operandStart, unmodified, type Instr, type Modifiers } from './instr.js';
import { SGPR, VGPR, type Program } from './program.js';
import { pseudo, type SignChange } from './pseudo.js';

/** For how many instructions a copy in a VGPR is used again, sooner than making another. */
const copyLifetime = 48;
/** How many products must share a factor, among how many instructions, for a copy of it to pay. */
const leastProducts = 3;
const productWindow = 24;

export function legalize(program: Program): void {
  const legalizer = new Legalizer(program);
  for (const block of program.blocks) {
    if (block.instrs.length > 0) block.instrs = legalizer.run(block.instrs);
  }
}

/** The operand code of a constant. One for a double is its high word. */
export function constantCode(bits: number, type: OperandType | undefined): number {
  if (type?.bits === 16) return constant16(bits, type.float);
  if (type?.packed && type.float) {
    // An inline float fills only the low half.
    const code = bits >>> 16 === 0 ? constant16(bits, true) : constant32(bits);
    return isInlineFloat(code) === (bits >>> 16 === 0 && bits > 64) ? code : LITERAL;
  }
  return type?.bits === 64 && type.float ? constant64(0, bits) : constant32(bits);
}

class Legalizer {
  private readonly copies = new Insertions<Instr>();
  /** Of the current instruction, in its block. */
  private index = 0;
  private readonly recentCopies = new Map<Operand, { value: number; position: number }>();

  constructor(private readonly program: Program) {}

  run(instrs: Instr[]): Instr[] {
    if (this.recentCopies.size > 0) this.recentCopies.clear();
    for (this.index = 0; this.index < instrs.length; this.index++) {
      const instr = instrs[this.index];
      if (is(instr, pseudo.sign)) this.expandSign(instr);
      const { op: opcode } = instr;
      if (this.isScalarProduct(instr)) this.shareFactor(instr, instrs);
      if (isVectorAlu(instr)) this.vector(instr);
      else if (opcode.unit === 'salu' || opcode === pseudo.branchUnless) this.oneLiteral(instr, 0);
      else if (opcode === pseudo.select) for (const first of [0, 2]) this.oneLiteral(instr, first);
      else if (opcode === pseudo.reduce) this.reduction(instr);
      else if (opcode === pseudo.shuffle) this.program.hasReductions = true;
      else if (opcode.unit !== 'smem' && opcode.unit !== 'control') this.memory(instr);
      if (instr.effects & Effect.barrier && this.recentCopies.size > 0) this.recentCopies.clear();
    }
    return this.copies.applyTo(instrs);
  }

  /** Where the next copy would stand. */
  private get position(): number {
    return this.index + this.copies.length;
  }

  private expandSign(instr: Instr<SignChange>): void {
    const { bit, neg, abs } = instr.data;
    const sign = 1 << bit;
    if (this.program.inVgpr(instr.defs[0]))
      become(instr, !abs ? op.v_xor_b32 : neg ? op.v_or_b32 : op.v_and_b32, unmodified);
    else become(instr, !abs ? op.s_xor_b32 : neg ? op.s_or_b32 : op.s_and_b32, undefined);
    instr.uses = [this.program.constant(neg ? sign : sign - 1), instr.uses[0]];
  }

  private reduction(instr: Instr): void {
    this.program.hasReductions = true;
    this.memory(instr);
  }

  /** Whether it could be half of a dual-issue pair, but that both its factors are in SGPRs. */
  private isScalarProduct({ op: opcode, data, uses }: Instr): boolean {
    const { program } = this;
    if ((opcode !== op.v_mul_f32 && opcode !== op.v_fma_f32) || data !== unmodified || !program.chip.dualIssue)
      return false;
    const areScalar = isValue(uses[0]) && isValue(uses[1]) && !program.inVgpr(uses[0]) && !program.inVgpr(uses[1]);
    return areScalar && (opcode === op.v_mul_f32 || program.inVgpr(uses[2]));
  }

  /** In a product of uniform matrices each number is a factor several times, so one copy lets several instructions pair. */
  private shareFactor({ uses }: Instr, instrs: readonly Instr[]): void {
    let chosen = this.recentCopy(uses[1]) ? 1 : this.recentCopy(uses[0]) ? 0 : -1;
    if (chosen < 0) {
      const first = this.productsOf(uses[0], instrs);
      const second = this.productsOf(uses[1], instrs);
      if (Math.max(first, second) < leastProducts) return;
      chosen = first > second ? 0 : 1;
    }
    uses[chosen] = this.copy(uses[chosen], VGPR);
  }

  private productsOf(factor: Operand, instrs: readonly Instr[]): number {
    let count = 0;
    for (let i = Math.min(instrs.length, this.index + productWindow) - 1; i >= this.index; i--) {
      const { uses } = instrs[i];
      if (uses.length > 1 && (uses[0] === factor || uses[1] === factor) && this.isScalarProduct(instrs[i])) count++;
    }
    return count;
  }

  private recentCopy(operand: Operand): { value: number; position: number } | undefined {
    const recent = this.recentCopies.get(operand);
    return recent && this.position - recent.position < copyLifetime ? recent : undefined;
  }

  private copy(operand: Operand, file: number): number {
    const recent = file === VGPR ? this.recentCopy(operand) : undefined;
    if (recent) {
      recent.position = this.position;
      return recent.value;
    }
    const value = this.copyTo(this.program.newValue(file), operand);
    if (file === VGPR) this.recentCopies.set(operand, { value, position: this.position });
    return value;
  }

  private copyTo(value: number, operand: Operand): number {
    this.copies.addBefore(this.index, this.program.copy(value, operand));
    return value;
  }

  private isLiteral(operand: Operand, type?: OperandType): boolean {
    return isConstant(operand) && constantCode(this.program.bitsOf(operand), type) === LITERAL;
  }

  private oneLiteral({ uses }: Instr, first: number): void {
    const [a, b] = [uses[first], uses[first + 1]];
    if (uses.length > first + 1 && a !== b && this.isLiteral(a) && this.isLiteral(b)) uses[first] = this.copy(a, SGPR);
  }

  /** Addresses and data are in VGPRs. Selection has seen to the operands that are scalar. */
  private memory(instr: Instr): void {
    const { op: opcode, uses, useWidths } = instr;
    for (let index = 0, start = 0; start < uses.length; index++) {
      const width = useWidths?.[index] ?? 1;
      const isScalar = opcode.unit === 'vmem' && (index === 2 || index === 3);
      for (let i = start; i < start + width && !isScalar; i++) {
        if (this.program.inVgpr(uses[i]) || (uses[i] === ABSENT && width === 1)) continue;
        uses[i] = width === 1 ? this.copy(uses[i], VGPR) : this.copyTo(this.program.newValue(VGPR), uses[i]);
      }
      start += width;
    }
  }

  private vector(instr: Instr<Modifiers>): void {
    if (!this.isPlainlyLegal(instr)) this.fitSources(instr);
    if (this.program.chip.errata.halves) this.protectScalarSources(instr);
    this.hint(instr);
  }

  /** Most instructions read only VGPRs, or up to two SGPRs besides, which the constant bus can always carry. */
  private isPlainlyLegal({ op: { format }, data, uses, useWidths }: Instr<Modifiers>): boolean {
    let room = useWidths !== undefined || format === 'VINTERP' || data.lanePattern !== undefined ? 0 : 2;
    for (let i = 0; i < uses.length; i++) {
      if (!this.program.inVgpr(uses[i]) && (!isValue(uses[i]) || --room < 0)) return false;
    }
    return true;
  }

  private fitSources(instr: Instr<Modifiers>): void {
    const { program } = this;
    const { data, uses } = instr;
    const { sources, format } = instr.op;
    const onlyVgprs = format === 'VINTERP' || data.lanePattern !== undefined;
    const bus: Operand[] = [];
    let literal = ABSENT;

    // The last source comes first, since that is where a lane mask is, which has no other way in.
    for (let index = sources.length - 1; index >= 0; index--) {
      const type = sources[index];
      const start = operandStart(instr, index);
      const end = start + (instr.useWidths?.[index] ?? 1);
      if (end - start === 1 && program.inVgpr(uses[start])) continue;
      if (type?.laneMask && isConstant(uses[start])) uses[start] = this.copyTo(program.newMask(), uses[start]);
      const operand = uses[start];
      let fits = !onlyVgprs;
      for (let i = start; i < end; i++) fits &&= !program.inVgpr(uses[i]);
      if (fits && isConstant(operand) && end - start === 1 && !this.isLiteral(operand, type)) continue;
      if (fits && isConstant(operand) && end - start === 1) fits = literal === ABSENT || literal === operand;
      if (fits && (bus.length < 2 || (end - start === 1 && bus.includes(operand)))) {
        if (end - start > 1 && !uses.slice(start, end).some(isValue)) uses[start] = this.copy(operand, SGPR);
        else if (end - start === 1 && isConstant(operand)) literal = operand;
        if (end - start > 1) bus.push(ABSENT);
        else if (!bus.includes(operand)) bus.push(operand);
        continue;
      }
      if (type?.bits === 64 && end - start === 1) this.widenConstant(instr, index, start);
      const last = start + (instr.useWidths?.[index] ?? 1);
      for (let i = start; i < last; i++) if (!program.inVgpr(uses[i])) uses[i] = this.copy(uses[i], VGPR);
    }
  }

  /** The lower lanes write their half of a mask before the upper ones read their sources. */
  private protectScalarSources(instr: Instr): void {
    const { program } = this;
    const isNumberInSgpr = (use: Operand): boolean =>
      isValue(use) && !program.inVgpr(use) && program.widthOf[use] === 1;
    if ((instr.op.dst?.laneMask || instr.op.sdst) && instr.uses.some(isNumberInSgpr))
      instr.effects |= Effect.earlyClobber;
  }

  /** Turns a double that was given by its high word alone back into two words. */
  private widenConstant(instr: Instr, index: number, start: number): void {
    instr.useWidths = (instr.useWidths ?? instr.uses.map(() => 1)).with(index, 2);
    instr.uses.splice(start, 0, this.program.constant(0));
  }

  /** The two-operand forms have the accumulator as their result, and VCC as their lane mask. */
  private hint(instr: Instr): void {
    const { op: opcode, uses } = instr;
    if (opcode === op.v_fma_f32 && this.program.inVgpr(uses[2])) instr.reuse = 2;
    else if (opcode === op.v_cndmask_b32 && !isPinned(uses[2])) this.program.preferred[uses[2]] = VCC;
    else if (opcode.format === 'VOPC' && isValue(instr.defs[0])) this.program.preferred[instr.defs[0]] = VCC;
  }
}
