import { alu, decodeFloat, definePass, FloatControls, rewriteAlu, type AluOp, type Value } from '@tepui/nir';
import { anyOrder } from '@tepui/nir/unstable';
import { opcodeFeatures } from '../../shared/claims.js';
import { sourcesOf } from './expansion.js';

// prettier-ignore
const narrowed: readonly AluOp[] = [
  alu.fadd, alu.fsub, alu.fmul, alu.ffma, alu.flrp, alu.fmin, alu.fmax, alu.fneg, alu.fabs, alu.fsat,
  alu.ffloor, alu.fceil, alu.ftrunc, alu.fround_even, alu.ffract,
];

const leastNormalHalf = 2 ** -14;
const largestHalf = 65504;

/** A constant that a half cannot hold shows that the shader counts on more than it asks for. */
function isBeyondHalves(source: Value): boolean {
  if (source.kind !== 'const') return false;
  const sizes = source.data.map((bits) => Math.abs(decodeFloat(bits, 32)));
  return sizes.some((size) => size > largestHalf || (size > 0 && size < leastNormalHalf));
}

/**
 * Does the sums, products and the like that the source marks `mediump` or `RelaxedPrecision` in half floats. That loses
 * range as well as precision, which the default rules for floats do not allow, so no preset holds it. Exact code, and
 * code that must preserve anything, stays as it is. `optimize` then removes the conversions in between.
 */
export const lowerMediump = definePass({
  name: 'lower-mediump',
  summary: 'Does `mediump` float arithmetic in 16 bits.',
  looksFor: narrowed,
  introduces: opcodeFeatures('f2f16', 'f2f32'),
  run: (shader) =>
    rewriteAlu(shader, (b, instr) => {
      const isRelaxed = (instr.controls & ~anyOrder) === FloatControls.mediump;
      if (!isRelaxed || instr.bitSize !== 32 || !narrowed.includes(instr.op)) return undefined;
      if (instr.sources().some(isBeyondHalves)) return undefined;
      const [x, y, z] = sourcesOf(b, instr).map((source) => b.f2f16(source));
      return b.f2f32(b.alu(instr.op, x, y, z));
    }),
});
