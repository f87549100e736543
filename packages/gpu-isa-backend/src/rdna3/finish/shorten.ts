/** Picks the forms of instructions that have a 32-bit encoding, which are also those that can issue in pairs. */
import { retain } from '../../machine/lists.js';
import { constant32, Flag, isScalarRegister, isVgpr, LITERAL, NONE, op, withSourcesExchanged } from '../isa/index.js';
import { ZERO, type Instruction } from '../isa/index.js';
import type { Code } from './code.js';

export function shorten(code: Code): void {
  for (const block of code) {
    for (const instruction of block) {
      if (instruction.op.unit === 'valu') shortenVector(instruction);
      else if (instruction.op === op.s_mov_b32) shortenScalarMove(instruction);
    }
  }
}

function fillPair(low: Instruction, high: Instruction): boolean {
  if (low.op !== op.s_mov_b32 || high.op !== op.s_mov_b32 || low.dst % 2 !== 0 || high.dst !== low.dst + 1)
    return false;
  if (isScalarRegister(low.src0)) return low.src0 % 2 === 0 && high.src0 === low.src0 + 1;
  return low.src0 === high.src0 && (low.src0 === ZERO || low.src0 === constant32(-1));
}

/** Joins the moves of the two words of a mask. */
export function pairMoves(block: Instruction[]): void {
  let previous: Instruction | undefined;
  retain(block, (instruction) => {
    if (previous && fillPair(previous, instruction)) {
      previous.op = op.s_mov_b64;
      return false;
    }
    previous = instruction;
    return true;
  });
}

function shortenScalarMove(move: Instruction): void {
  const { literal } = move;
  if (move.src0 === LITERAL && (literal << 16) >> 16 === (literal | 0)) {
    move.op = op.s_movk_i32;
    move.src0 = NONE;
    move.imm = literal & 0xffff;
  }
}

const exchangeLowBits = (bits: number): number => (bits & ~3) | ((bits & 1) << 1) | ((bits >> 1) & 1);

function exchangeSources(instruction: Instruction): void {
  const { src0, src1 } = instruction;
  instruction.src0 = src1;
  instruction.src1 = src0;
  instruction.neg = exchangeLowBits(instruction.neg);
  instruction.abs = exchangeLowBits(instruction.abs);
}

/** Moves a negation into a constant factor or term, or cancels two. */
function absorbNegation(instruction: Instruction): void {
  const { op: opcode } = instruction;
  if (opcode === op.v_add_f32 && (instruction.neg === 1 || instruction.neg === 2)) {
    if (instruction.neg === 1) exchangeSources(instruction);
    instruction.op = op.v_sub_f32;
    instruction.neg = 0;
  }
  if (opcode !== op.v_mul_f32 && opcode !== op.v_fma_f32) return;
  if ((instruction.neg & 3) === 3) instruction.neg &= ~3;
  const literals = [instruction.src0, instruction.src1, instruction.src2].filter((code) => code === LITERAL).length;
  const index = instruction.src0 === LITERAL ? 0 : 1;
  if (instruction.neg & 3 && instruction.abs === 0 && literals === 1 && instruction.source(index) === LITERAL) {
    instruction.literal ^= 1 << 31;
    instruction.setSource(index, constant32(instruction.literal));
    instruction.neg &= ~3;
  }
}

function shortenVector(instruction: Instruction): void {
  if (instruction.flags & Flag.dpp16 || instruction.opsel !== 0 || instruction.op.format === 'VOP3P') return;
  if (instruction.neg !== 0) absorbNegation(instruction);
  const { op: opcode, src0, src1 } = instruction;
  if (isVgpr(src0) && src1 !== NONE && !isVgpr(src1) && !opcode.sources[1]?.scalar) {
    const twin = withSourcesExchanged(opcode);
    if (twin) {
      exchangeSources(instruction);
      instruction.op = twin;
    }
  }
  if (opcode === op.v_fma_f32) shortenFma(instruction);
}

function shortenFma(fma: Instruction): void {
  const { dst, src0, src1, src2 } = fma;
  if (fma.neg | fma.abs | fma.omod | (fma.flags & Flag.clamp) || !isVgpr(src1)) return;
  if (src2 === dst) {
    fma.op = op.v_fmac_f32;
    fma.src2 = NONE;
  } else if (src2 === LITERAL) fma.op = op.v_fmaak_f32;
  else if (src0 === LITERAL && isVgpr(src2)) {
    fma.op = op.v_fmamk_f32;
    exchangeSources(fma);
  }
}
