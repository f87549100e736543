import type { BitSize } from '@tepui/core';
import type { Builder } from '../build/builder.js';
import type { Value } from '../ir/instr.js';

/** A vector of integers, or a word that holds four bytes. */
export interface Factor {
  readonly value: Value;
  readonly signed: boolean;
}

/** The low `bitSize` bits of the dot product. Adding `addend` saturates, as a signed sum if either factor is signed. */
export function integerDot(b: Builder, x: Factor, y: Factor, bitSize: BitSize, addend?: Value): Value {
  const signed = x.signed || y.signed;
  const resize = (factor: Factor) => b.convert(factor.value, factor.signed ? 'int' : 'uint', 'int', bitSize);
  const dot =
    x.value.components === 1
      ? resize({ value: packedDot(b, x, y), signed })
      : b.channels(b.imul(resize(x), resize(y))).reduce((sum, term) => b.iadd(sum, term));
  if (!addend) return dot;
  const sum = b.iadd(dot, addend);
  if (!signed) return b.bcsel(b.ult(sum, dot), b.int(-1, bitSize), sum);
  const overflowed = b.ilt(b.iand(b.ixor(sum, dot), b.ixor(sum, addend)), b.int(0, bitSize));
  const bound = b.ixor(b.ishr(dot, b.int(bitSize - 1)), b.int((1n << BigInt(bitSize - 1)) - 1n, bitSize));
  return b.bcsel(overflowed, bound, sum);
}

function packedDot(b: Builder, x: Factor, y: Factor): Value {
  if (x.signed === y.signed) return x.signed ? b.sdot_4x8(x.value, y.value) : b.udot_4x8(x.value, y.value);
  return x.signed ? b.sudot_4x8(x.value, y.value) : b.sudot_4x8(y.value, x.value);
}
