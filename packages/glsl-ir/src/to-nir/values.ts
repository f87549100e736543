import { numericType, typeName, type Bits, type NumericType, type Type } from '@tepui/core';
import type { Builder, Value } from '@tepui/nir';

/** A value that lives in SSA form: a matrix as its columns, and a scalar, vector or buffer reference as one column. */
export type Columns = readonly Value[];

export const noValue: Columns = [];

/** Whether its values live in variables, and never in SSA form. */
export function isAggregate(type: Type): boolean {
  return type.kind === 'struct' || type.kind === 'array' || type.kind === 'abstract';
}

/** The type of a `Columns`. A buffer reference is a 64-bit address. */
export function numeric(type: Type): NumericType {
  if (type.kind === 'scalar' || type.kind === 'vector' || type.kind === 'matrix') return type;
  if (type.kind === 'pointer') return numericType('uint64');
  throw new TypeError(`${typeName(type)} is no numeric type`);
}

export function constantColumns(b: Builder, type: Type, bits: readonly Bits[]): Columns {
  const { rows, columns, bitSize } = numeric(type);
  if (columns === 1) return [b.constant(bits, bitSize)];
  return Array.from({ length: columns }, (_, i) => b.constant(bits.slice(i * rows, (i + 1) * rows), bitSize));
}

/** NIR's indices and shift counts have 32 bits. */
export function toWord(b: Builder, value: Value): Value {
  return b.convert(value, 'uint', 'uint', 32);
}
