/** What the float rules, and the source languages, leave open about each ALU instruction. */
import type { BitSize } from '@tepui/core';
import { FloatControls, type AluInstr } from '../ir/instr.js';
import { decodeFloat, encodeFloat } from '../ops/scalars.js';

/** These give one of their operands, or a number that needs no rounding. */
const neverRounds = /^(fneg|fabs|fsat|fsign|fmin|fmax|ffloor|fceil|ftrunc|fround_even|f2f64|frexp_sig|b2f\d+)$/;
/** IEEE 754 defines these for all operands. */
const sums = /^(fadd|fsub)$/;
const products = /^(fmul|ffma|fdot\d)$/;
/** These give NaN for NaN however they are computed. */
const keepsNan = /^(fdiv|frcp|frsq|fsqrt|fexp2|flog2|fsin|fcos|ffract)$/;

const isFastMath = ({ block, controls }: AluInstr) =>
  block.fn.shader.info.fastMath === true && !(controls & FloatControls.exact);
const isMediump = ({ controls }: AluInstr) => (controls & FloatControls.mediump) !== 0;

/** An instruction's error, as multiples of that of a 32-bit one: relative to its values, and absolute. */
export function roundingOf(instr: AluInstr): { scale: number; absolute: number } | undefined {
  const { op, controls } = instr;
  const { name } = op;
  const packs = name.startsWith('pack_') && op.sources[0].type === 'float';
  if (op.result.type !== 'float' && !packs) return undefined;
  const isBasic = sums.test(name) || products.test(name);
  if (!isMediump(instr)) {
    if (neverRounds.test(name) || (controls & FloatControls.exact && (isBasic || name === 'ffract'))) return undefined;
    if (name === 'f2f32' && instr.src(0).bitSize < 32) return undefined;
    // A sum is done as written, but constant terms may be merged. The error of a fused product is the product's.
    if (sums.test(name) && !isFastMath(instr) && instr.sources().every(({ kind }) => kind !== 'const'))
      return undefined;
  }
  const isHalf = instr.bitSize === 16 || isMediump(instr) || name === 'pack_half_2x16';
  const scale = isHalf ? 2 ** 10 : instr.bitSize === 64 && isBasic ? 2 ** -29 : 1;
  return { scale, absolute: name === 'fsin' || name === 'fcos' ? 8 : 0 };
}

type Test = (operands: readonly number[], result: number) => boolean;

const badField = (offset: number, count: number) => offset + count > 32;

// prettier-ignore
const integerTests: readonly [RegExp, Test][] = [
  [/^(idiv|udiv|umod|irem|imod)$/, ([, divisor]) => divisor === 0],
  [/^f2[iu]\d+$/, ([x], result) => Math.trunc(x) !== result],
  [/^[iu]bitfield_extract$/, ([, offset, count]) => badField(offset, count)],
  [/^bitfield_insert$/, ([, , offset, count]) => badField(offset, count)],
];

/** Tells for which operands the result may be anything, or gives nothing if it never may. */
export function isUndefined(instr: AluInstr, bitSize: BitSize): Test | undefined {
  const { op, controls } = instr;
  const { name } = op;
  const known = integerTests.find(([names]) => names.test(name));
  if (known || op.sources.every(({ type }) => type !== 'float')) return known?.[1];

  const size = isMediump(instr) ? 16 : op.result.type === 'float' ? instr.bitSize : bitSize;
  const isFinite = (x: number) => Number.isFinite(size < 16 ? x : decodeFloat(encodeFloat(x, size), size));
  const meetsInfinity: Test = (operands, result) =>
    !operands.every(isMediump(instr) ? isFinite : Number.isFinite) || (op.result.type === 'float' && !isFinite(result));
  const overflows: Test = (operands, result) => operands.every(Number.isFinite) && meetsInfinity(operands, result);
  const preserves = controls & (FloatControls.exact | FloatControls.preserveNan | FloatControls.preserveInfinity);

  if (isFastMath(instr) && !preserves) return meetsInfinity;
  if (op.result.type === 'bool' || (neverRounds.test(name) && !/^(fsign|frexp_sig)$/.test(name)))
    return isMediump(instr) ? overflows : undefined;
  if (sums.test(name) || name.startsWith('f2f')) return preserves ? undefined : overflows;
  if (products.test(name)) {
    // A product with zero may be zero, whatever the other factor is.
    const factors = name === 'ffma' ? 2 : undefined;
    return preserves
      ? undefined
      : (operands, result) =>
          overflows(operands, result) || (Number.isNaN(result) && operands.slice(0, factors).includes(0));
  }
  if (name === 'fpow')
    return (operands, result) => (operands[0] === 0 && operands[1] <= 0) || meetsInfinity(operands, result);
  if (name === 'ldexp') return (operands, result) => Math.abs(operands[1]) > 126 || meetsInfinity(operands, result);
  if (!keepsNan.test(name)) return meetsInfinity;
  return (operands, result) => (operands[0] === 0 || !operands.some(Number.isNaN)) && meetsInfinity(operands, result);
}
