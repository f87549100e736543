/** The MODE register that a shader needs, and the instructions that must do by themselves what it does not. */
import { alu, uses, type AluInstr, type AluOp, type Shader } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import { op } from '../isa/index.js';
import type { FloatMode } from '../ssa/pseudo.js';
import type { Operands, VectorOpcode } from './builder.js';
import { float32 } from './float-sequences.js';
import { unsupported, type Selection } from './selection.js';

const keep = 3;
const towardsZero = 3;

/** Whether 16- or 64-bit floats are among `sizes`. The two have one mode, so neither may be among `opposite`. */
function inSharedMode(
  shader: Shader,
  what: string,
  sizes: readonly number[] = [],
  opposite: readonly number[] = [],
): boolean {
  const [isAsked, isRefused] = [sizes, opposite].map((list) => list.some((size) => size !== 32));
  if (isAsked && isRefused) throw unsupported(shader, `${what} for only one of 16- and 64-bit floats`);
  return isAsked;
}

/** `survey.keepsDenormals` tells of single instructions, for a shader that lists no sizes. */
export function floatModeOf({ shader, survey }: Selection): FloatMode {
  const { roundsToZero, roundsToNearest, flushesDenormals, keepsDenormals } = shader.info;
  const keeps32 = keepsDenormals?.includes(32) ?? (survey.keepsDenormals && !flushesDenormals?.includes(32));
  const truncatesOthers = inSharedMode(shader, 'rounding towards zero', roundsToZero, roundsToNearest);
  return {
    roundMode: (roundsToZero?.includes(32) ? towardsZero : 0) | (truncatesOthers ? towardsZero << 2 : 0),
    denormals32: keeps32 ? keep : 0,
    denormals16And64: inSharedMode(shader, 'flushing denormals', flushesDenormals, keepsDenormals) ? 0 : keep,
  };
}

const onlySetsSign = (opcode: AluOp): boolean => opcode === alu.fneg || opcode === alu.fabs;

/** A change of sign flushes nothing. That matters unless its operand was just computed, or only arithmetic sees its result. */
function mayShowDenormal(s: Selection, instr: AluInstr): boolean {
  if (!onlySetsSign(instr.op) || !s.shader.info.flushesDenormals?.includes(instr.bitSize)) return false;
  const source = instr.src(0);
  if (source.kind === 'alu' && source.op.result.type === 'float' && !onlySetsSign(source.op)) return false;
  return uses(s.shader.entry)
    .of(instr)
    .some((user) => user.kind !== 'alu' || user.op.sources.some(({ type }) => type !== 'float'));
}

/** `words` are what was selected for `instr`. The maximum of a number and itself is that number, flushed. */
export function flushedIfAsked(s: Selection, instr: AluInstr, words: Operands): Operands {
  if (!mayShowDenormal(s, instr)) return words;
  const operand = typeof words !== 'number' && words.length === 1 ? words[0] : words;
  return s.b.wide([op.v_max_f16, op.v_max_f32, op.v_max_f64][instr.bitSize >> 5], operand, operand);
}

/** How a result is put right after its operand was scaled by 2 ** 24: the instruction, its term, and the term that does nothing. */
const rescaling = new Map<AluOp, readonly [VectorOpcode, number, number]>([
  [alu.frcp, [op.v_mul_f32, 2 ** 24, 1]],
  [alu.frsq, [op.v_mul_f32, 2 ** 12, 1]],
  [alu.fsqrt, [op.v_mul_f32, 2 ** -12, 1]],
  [alu.flog2, [op.v_add_f32, -24, -0]],
]);

const subnormal = 0x90;

/** The 32-bit transcendental instructions take a denormal for zero in any mode. Where those are kept, one is scaled first. */
export function withDenormalsScaled(s: Selection, instr: AluInstr, opcode: VectorOpcode): Operand | undefined {
  const row = s.shader.info.keepsDenormals?.includes(32) && instr.bitSize === 32 && rescaling.get(instr.op);
  if (!row) return undefined;
  const { b, booleans } = s;
  const x = s.source(instr, 0);
  const isTiny = b.alu(op.v_cmp_class_f32, x, b.constant(subnormal));
  const either = (tiny: number, other: number) => booleans.select(isTiny, float32(b, tiny), float32(b, other));
  return b.alu(row[0], either(row[1], row[2]), b.alu(opcode, b.alu(op.v_mul_f32, either(2 ** 24, 1), x)));
}
