/**
 * Which two vector instructions can be written as one dual-issue pair. What a half takes of the hardware is a set of
 * bits, its *claims*, so that the search for a partner compares numbers. Most halves have another form, which does the
 * same work with its first two sources exchanged, and so claims other banks.
 */
import { banksRead, Flag, illegalScalarsOfPair, isScalarRegister, isVgpr, LITERAL, op } from '../isa/index.js';
import { SCC, usesVop3, withSourcesExchanged, ZERO, type Instruction, type Opcode } from '../isa/index.js';

/** An opcode with this VOPD number or a higher one can only be the second half. */
const firstSecondHalfCode = 16;
/** The claim of such an opcode. The lower bits are those of `banksRead`. */
const secondHalf = 1 << 12;
const placeOf = ({ dualCode }: Opcode): number => (dualCode < firstSecondHalfCode ? 0 : secondHalf);

export function canPair(instruction: Instruction): boolean {
  const { op: opcode, dual, flags } = instruction;
  return opcode.dualCode >= 0 && !dual && !(flags & (Flag.dpp16 | Flag.dpp8)) && !usesVop3(instruction);
}

/** The opcode of its other form, if it has one. That of a move adds zero. */
function otherOpcode({ op: opcode, src0 }: Instruction): Opcode | undefined {
  if (!isVgpr(src0)) return undefined;
  if (opcode === op.v_mov_b32) return op.v_add_nc_u32;
  return opcode === op.v_fmaak_f32 ? opcode : withSourcesExchanged(opcode);
}

/** A literal counts twice, since two of them may not fit. */
const weightOf = (code: number): number => (code === LITERAL ? 2 : isScalarRegister(code) || code === SCC ? 1 : 0);

/** An instruction that `canPair`. */
export class Half {
  private readonly claims: number;
  private readonly otherClaims: number;
  /** Two halves that weigh no more than 2 together have room for their scalar sources. */
  private readonly scalarWeight: number;

  constructor(private readonly instruction: Instruction) {
    const banks = banksRead(instruction);
    const exchanged = ((banks & 0xf) << 4) | ((banks >> 4) & 0xf) | (banks & 0xf00);
    const other = otherOpcode(instruction);
    this.claims = banks | placeOf(instruction.op);
    this.otherClaims = other === undefined ? this.claims : exchanged | placeOf(other);
    this.scalarWeight = weightOf(instruction.src0) + weightOf(instruction.src1) + weightOf(instruction.src2);
  }

  /** For a partner whose result has the other parity. */
  fits(partner: Half): boolean {
    if (!partner.avoids(this.claims) && !partner.avoids(this.otherClaims)) return false;
    const isLight = this.scalarWeight + partner.scalarWeight <= 2;
    return isLight || illegalScalarsOfPair(this.instruction, partner.instruction) === undefined;
  }

  /** Makes a pair with a partner that fits, and returns its first half. */
  join(partner: Half): Instruction {
    const keepsForm = partner.avoids(this.claims);
    const claims = keepsForm ? this.claims : this.otherClaims;
    if (!keepsForm) this.takeOtherForm();
    if (claims & partner.claims) partner.takeOtherForm();
    const first = claims & secondHalf ? partner : this;
    first.instruction.dual = (first === this ? partner : this).instruction;
    return first.instruction;
  }

  private avoids(claims: number): boolean {
    return (this.claims & claims) === 0 || (this.otherClaims & claims) === 0;
  }

  private takeOtherForm(): void {
    const { instruction } = this;
    const { op: opcode, src0, src1 } = instruction;
    instruction.op = otherOpcode(instruction) ?? opcode;
    instruction.src0 = opcode === op.v_mov_b32 ? ZERO : src1;
    instruction.src1 = src0;
  }
}
