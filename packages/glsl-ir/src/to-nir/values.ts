import { CompileError, numericType, typeName, type Bits, type NumericType, type Type } from '@tepui/core';
import { constantUint, type Builder, type Value } from '@tepui/nir';

/** A value that lives in SSA form: a matrix as its columns, and a scalar, vector or buffer reference as one column. */
export type Columns = readonly Value[];

export const noValue: Columns = [];

export function isAggregate(type: Type): boolean {
  return type.kind === 'struct' || type.kind === 'array';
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

/** An operand that NIR keeps in the instruction itself. GLSL would allow a specialization constant there. */
export function literal(b: Builder, value: Value, what: string): number {
  const bits = constantUint(value);
  if (bits === undefined)
    throw CompileError.of('unsupported', `${what} cannot be a specialization constant`, b.location);
  return bits;
}
