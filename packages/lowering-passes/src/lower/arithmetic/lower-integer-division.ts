import { alu, definePass, opcodeFeature, type Builder, type Value } from '@tepui/nir';
import { opcodeFeatures } from '../../shared/claims.js';
import { expandDivision } from './division.js';
import { expandAlu } from './expansion.js';
import { divisionOpcodes, int64Arithmetic } from './features.js';

/**
 * Builds integer division and remainders from a float reciprocal and multiplications, for hardware that has no
 * divider. `frcp` must be good to one unit in the last place. Run `lower-constant-division` first for better code.
 */
export const lowerIntegerDivision = definePass({
  name: 'lower-integer-division',
  summary: 'Builds integer division and remainders, at any size, from a float reciprocal and multiplications.',
  looksFor: divisionOpcodes,
  removes: divisionOpcodes.map((op) => opcodeFeature(op)),
  introduces: [int64Arithmetic, opcodeFeature(alu.frcp, 32), ...opcodeFeatures('umul_high', 'isub', 'iabs')],
  run: (shader) =>
    expandAlu(shader, ({ op }) => {
      if (!divisionOpcodes.includes(op)) return undefined;
      return (b, dividend, divisor) =>
        expandDivision(b, op, dividend, divisor, (x, y, signed, remainder) =>
          (signed ? divideSigned : divideUnsigned)(b, x, y, remainder),
        );
    }),
});

/** An estimate of `2 ** bitSize / y` that is never too high, and at most a little over 1 too low. */
function scaledReciprocal(b: Builder, y: Value): Value {
  const { bitSize } = y;
  // The factor `1 - 2 ** -21` outweighs the rounding of the conversion, the reciprocal and the product, so the estimate
  // is never too high. Newton's steps then approach the true value from below.
  const estimate = b.fmul(b.frcp(b.u2f32(y)), b.float(2 ** bitSize * (1 - 2 ** -21)));
  const negated = b.ineg(y);
  let reciprocal = b.convert(estimate, 'float', 'uint', bitSize);
  for (let steps = bitSize / 32; steps > 0; steps--) {
    reciprocal = b.iadd(reciprocal, b.umul_high(reciprocal, b.imul(negated, reciprocal)));
  }
  return reciprocal;
}

function divideUnsigned(b: Builder, x: Value, y: Value, wantsRemainder: boolean): Value {
  let quotient = b.umul_high(x, scaledReciprocal(b, y));
  let remainder = b.isub(x, b.imul(quotient, y));
  // The quotient is now too low by 2 at most.
  for (let i = 0; i < 2; i++) {
    const tooLow = b.uge(remainder, y);
    if (!wantsRemainder) quotient = b.bcsel(tooLow, b.addConstant(quotient, 1), quotient);
    if (!wantsRemainder && i > 0) break;
    // A difference that wraps round is the greater. In a word, a minimum is cheaper than a comparison and a select.
    const reduced = b.isub(remainder, y);
    remainder = x.bitSize === 32 ? b.umin(reduced, remainder) : b.bcsel(tooLow, reduced, remainder);
  }
  return wantsRemainder ? remainder : quotient;
}

function divideSigned(b: Builder, x: Value, y: Value, wantsRemainder: boolean): Value {
  const magnitude = divideUnsigned(b, b.iabs(x), b.iabs(y), wantsRemainder);
  const sign = b.ishr(wantsRemainder ? x : b.ixor(x, y), b.int(x.bitSize - 1));
  return b.isub(b.ixor(magnitude, sign), sign);
}
