import type { AluOp, Builder, Value } from '@tepui/nir';
import { alu } from '@tepui/nir';
import { resize } from './expansion.js';

/** The quotient, rounded towards zero, or the remainder that goes with it. */
export type Divide = (x: Value, y: Value, signed: boolean, remainder: boolean) => Value;

/** Any of the five division opcodes, at any size, from a division at 32 or 64 bits. */
export function expandDivision(b: Builder, op: AluOp, dividend: Value, divisor: Value, divide: Divide): Value {
  const signed = op !== alu.udiv && op !== alu.umod;
  const bitSize = dividend.bitSize === 64 ? 64 : 32;
  const [x, y] = [resize(b, dividend, bitSize, signed), resize(b, divisor, bitSize, signed)];
  let result = divide(x, y, signed, op !== alu.udiv && op !== alu.idiv);
  if (op === alu.imod) {
    const zero = b.int(0, bitSize);
    const wrongSign = b.iand(b.ine(result, zero), b.ilt(b.ixor(result, y), zero));
    result = b.bcsel(wrongSign, b.iadd(result, y), result);
  }
  return resize(b, result, dividend.bitSize, signed);
}
