/** The three helpers of correctly rounded division, which scale extreme operands and then undo that. */
import { exponentOf, fma32, fma64, isNegative, isOrdinary, scale, smallestNormal } from './floats.js';

const scaling = (bits: number): number => (bits === 64 ? 128 : 64);

/** `v_div_scale`: `value` is one of the other two. Says too whether the quotient will need scaling back. */
export function scaleForDivision(value: number, divisor: number, dividend: number, bits: number): [number, boolean] {
  const by = (direction: number): number => scale(value, direction * scaling(bits));
  const isTiny = (number: number): boolean => Math.abs(number) < smallestNormal(bits);
  if (divisor === 0 || dividend === 0) return [NaN, false];
  if (exponentOf(dividend) - exponentOf(divisor) >= (bits === 64 ? 768 : 96)) return [by(+(value === divisor)), true];
  if (isTiny(divisor)) return [by(1), false];
  const tinyQuotient = isTiny(dividend / divisor);
  if (isTiny(1 / divisor)) return [by(tinyQuotient && value !== divisor ? 0 : -1), tinyQuotient];
  if (tinyQuotient) return [by(+(value === dividend)), true];
  return [by(+(Math.abs(dividend) < smallestNormal(bits) * 2 ** (bits === 64 ? 53 : 23))), false];
}

/** `v_div_fmas`. */
export function finishQuotient(a: number, b: number, quotient: number, scaled: boolean, bits: number): number {
  if (!scaled) return (bits === 64 ? fma64 : fma32)(a, b, quotient);
  return scale(fma64(a, b, quotient), Math.abs(quotient) >= 1 ? scaling(bits) : -scaling(bits));
}

/** `v_div_fixup`. */
export function fixUpQuotient(quotient: number, divisor: number, dividend: number): number {
  if (!isOrdinary(divisor) || !isOrdinary(dividend)) return dividend / divisor;
  const magnitude = Number.isNaN(quotient) ? Infinity : Math.abs(quotient);
  return isNegative(divisor) === isNegative(dividend) ? magnitude : -magnitude;
}
