/** What the float rules, and the source languages, leave open about each ALU instruction. */
import type { BitSize } from '@tepui/core';
import { FloatControls, type AluInstr } from '../ir/instr.js';
import type { AluOp } from '../ops/alu-op.js';
import { alu } from '../ops/alu.js';
import { decodeFloat, encodeFloat } from '../ops/scalars.js';
import { byAluOp } from '../ops/tables.js';

const among =
  (...ops: AluOp[]) =>
  (op: AluOp) =>
    ops.includes(op);

/** These give one of their operands, or a number that needs no rounding, for any operands. */
// prettier-ignore
const isExact = among(
  alu.fneg, alu.fabs, alu.fsat, alu.fmin, alu.fmax, alu.ffloor, alu.fceil, alu.ftrunc, alu.fround_even,
  alu.f2f64, alu.b2f16, alu.b2f32, alu.b2f64,
);
/** These need no rounding either, but may give anything for NaN and infinity. */
const isExactIfFinite = among(alu.fsign, alu.frexp_sig);
/** IEEE 754 defines sums and products for all operands. */
const isSum = among(alu.fadd, alu.fsub);
const isProduct = among(alu.fmul, alu.ffma, alu.fdot2, alu.fdot3, alu.fdot4);
/** These give NaN for NaN however they are computed. */
const keepsNan = among(alu.fdiv, alu.frcp, alu.frsq, alu.fsqrt, alu.fexp2, alu.flog2, alu.fsin, alu.fcos, alu.ffract);

const convertsFloat = ({ converts, sources }: AluOp) => converts === true && sources[0].type === 'float';

const isFastMath = ({ block, controls }: AluInstr) =>
  block.fn.shader.info.fastMath === true && !(controls & FloatControls.exact);
const isMediump = ({ controls }: AluInstr) => (controls & FloatControls.mediump) !== 0;

/** An instruction's error, as multiples of that of a 32-bit one: relative to its values, and absolute. */
export function roundingOf(instr: AluInstr): { scale: number; absolute: number } | undefined {
  const { op, controls } = instr;
  const packs = op.result.type === 'uint' && op.sources[0].type === 'float' && op.sources[0].components > 0;
  if (op.result.type !== 'float' && !packs) return undefined;
  const isBasic = isSum(op) || isProduct(op);
  if (!isMediump(instr)) {
    if (isExact(op) || isExactIfFinite(op) || (controls & FloatControls.exact && (isBasic || op === alu.ffract)))
      return undefined;
    if (op === alu.f2f32 && instr.src(0).bitSize < 32) return undefined;
    // A sum is done as written, but constant terms may be merged. The error of a fused product is the product's.
    if (isSum(op) && !isFastMath(instr) && instr.sources().every(({ kind }) => kind !== 'const')) return undefined;
  }
  const isHalf = instr.bitSize === 16 || isMediump(instr) || op === alu.pack_half_2x16;
  const scale = isHalf ? 2 ** 10 : instr.bitSize === 64 && isBasic ? 2 ** -29 : 1;
  return { scale, absolute: op === alu.fsin || op === alu.fcos ? 8 : 0 };
}

type Test = (operands: readonly number[], result: number) => boolean;

const badField = (offset: number, count: number) => offset + count > 32;

const byZero: Test = ([, divisor]) => divisor === 0;
const extractsTooMuch: Test = ([, offset, count]) => badField(offset, count);
const outOfRange: Test = ([x], result) => Math.trunc(x) !== result;

// prettier-ignore
const integerTests = byAluOp<Test>({
  idiv: byZero, udiv: byZero, umod: byZero, irem: byZero, imod: byZero,
  ibitfield_extract: extractsTooMuch, ubitfield_extract: extractsTooMuch,
  bitfield_insert: ([, , offset, count]) => badField(offset, count),
});

/** Tells for which operands the result may be anything, or gives nothing if it never may. */
export function isUndefined(instr: AluInstr, bitSize: BitSize): Test | undefined {
  const { op, controls } = instr;
  const known = convertsFloat(op) && op.result.type !== 'float' ? outOfRange : integerTests.get(op);
  if (known || op.sources.every(({ type }) => type !== 'float')) return known;

  const size = isMediump(instr) ? 16 : op.result.type === 'float' ? instr.bitSize : bitSize;
  const isFinite = (x: number) => Number.isFinite(size < 16 ? x : decodeFloat(encodeFloat(x, size), size));
  const meetsInfinity: Test = (operands, result) =>
    !operands.every(isMediump(instr) ? isFinite : Number.isFinite) || (op.result.type === 'float' && !isFinite(result));
  const overflows: Test = (operands, result) => operands.every(Number.isFinite) && meetsInfinity(operands, result);
  const preserves = controls & (FloatControls.exact | FloatControls.preserveNan | FloatControls.preserveInfinity);

  if (isFastMath(instr) && !preserves) return meetsInfinity;
  if (op.result.type === 'bool' || isExact(op)) return isMediump(instr) ? overflows : undefined;
  if (isSum(op) || convertsFloat(op)) return preserves ? undefined : overflows;
  if (isProduct(op)) {
    // A product with zero may be zero, whatever the other factor is.
    const factors = op === alu.ffma ? 2 : undefined;
    return preserves
      ? undefined
      : (operands, result) =>
          overflows(operands, result) || (Number.isNaN(result) && operands.slice(0, factors).includes(0));
  }
  if (op === alu.fpow)
    return (operands, result) => (operands[0] === 0 && operands[1] <= 0) || meetsInfinity(operands, result);
  if (op === alu.ldexp) return (operands, result) => Math.abs(operands[1]) > 126 || meetsInfinity(operands, result);
  if (!keepsNan(op)) return meetsInfinity;
  return (operands, result) => (operands[0] === 0 || !operands.some(Number.isNaN)) && meetsInfinity(operands, result);
}
