/** A word cut from two neighbouring ones is one instruction. A rotation is one, and so is half of a 64-bit shift. */
import { alu, type AluInstr, type AluOp, type Value } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import { op } from '../isa/index.js';
import type { Selection } from './selection.js';

const as = (value: Value | undefined, opcode: AluOp): AluInstr | undefined =>
  value?.kind === 'alu' && value.op === opcode ? value : undefined;

/** A shift's count, without a mask that the shift applies anyway. */
function countOf(s: Selection, instr: AluInstr, index: number): Operand {
  const masked = as(instr.src(index), alu.iand);
  return masked && s.b.bitsOf(s.source(masked, 1)) === 31 ? s.source(masked, 0) : s.source(instr, index);
}

/** The word that `up` shifts by 32 less the count of `down`. If that may be 0, it takes two steps: `(x << 1) << ~n`. */
function highWord(s: Selection, up: AluInstr, down: AluInstr): Operand | undefined {
  const [raised, lowered] = [s.b.bitsOf(s.source(up, 1)), s.b.bitsOf(s.source(down, 1))];
  if (raised !== undefined && lowered !== undefined)
    return (raised & 31) + (lowered & 31) === 32 ? s.source(up, 0) : undefined;
  const [doubled, rest] = [as(up.src(0), alu.ishl), as(up.src(1), alu.inot)];
  if (!doubled || !rest || s.b.bitsOf(s.source(doubled, 1)) !== 1) return undefined;
  return countOf(s, rest, 0) === countOf(s, down, 1) ? s.source(doubled, 0) : undefined;
}

/** Selects an `ior` of two shifts that make such a word. */
export function selectFunnelShift(s: Selection, instr: AluInstr): Operand | undefined {
  if (instr.op !== alu.ior || instr.bitSize !== 32) return undefined;
  const side = as(instr.src(0), alu.ushr) ? 0 : 1;
  const [down, up] = [as(instr.src(side), alu.ushr), as(instr.src(1 - side), alu.ishl)];
  if (!down || !up || (s.b.isScalar(s.source(instr, 0)) && s.b.isScalar(s.source(instr, 1)))) return undefined;
  const high = highWord(s, up, down);
  return high === undefined ? undefined : s.b.alu(op.v_alignbit_b32, high, s.source(down, 0), s.source(down, 1));
}
