import {
  baseTypes,
  type ArrayType,
  type BaseType,
  type BitSize,
  type CounterType,
  type NumberClass,
  type NumericType,
  type StructField,
  type StructType,
  type Type,
  type VoidType,
} from './type.js';

/** The one `void` type. */
export const voidType: VoidType = { kind: 'void' };
/** The one type of atomic counters. */
export const counterType: CounterType = { kind: 'counter' };

function numericName(base: BaseType, rows: number, columns: number): string {
  const { spelling, prefix } = baseTypes[base];
  if (columns > 1) return rows === columns ? `${prefix}mat${rows}` : `${prefix}mat${columns}x${rows}`;
  return rows > 1 ? `${prefix}vec${rows}` : spelling;
}

function makeNumeric(base: BaseType, rows: number, columns: number): NumericType {
  const kind = columns > 1 ? 'matrix' : rows > 1 ? 'vector' : 'scalar';
  const { class: numberClass, bitSize } = baseTypes[base];
  const name = numericName(base, rows, columns);
  return { kind, name, base, class: numberClass, bitSize, rows, columns, stride: 0, rowMajor: false };
}

const bases = Object.keys(baseTypes) as BaseType[];

function shapesOf(base: BaseType): NumericType[] {
  const length = baseTypes[base].class === 'float' ? 16 : 4;
  return Array.from({ length }, (_, i) => makeNumeric(base, (i & 3) + 1, (i >> 2) + 1));
}

const interned: ReadonlyMap<BaseType, readonly NumericType[]> = new Map(bases.map((base) => [base, shapesOf(base)]));

/** A scalar, vector or matrix type with no explicit layout. Equal arguments give the same object. */
export function numericType(base: BaseType, rows = 1, columns = 1): NumericType {
  const type = rows >= 1 && rows <= 4 ? interned.get(base)?.[(columns - 1) * 4 + rows - 1] : undefined;
  if (!type) throw new RangeError(`there is no ${base} type of ${columns} columns and ${rows} rows`);
  return type;
}

const numericTypes = [...interned.values()].flat().filter((type) => type.columns === 1 || type.rows > 1);

/** Every scalar, vector and matrix type. */
export function allNumericTypes(): readonly NumericType[] {
  return numericTypes;
}

const scalars = bases.map((base) => numericType(base));

/** The scalar type of a class and a size. */
export function baseTypeOf(numberClass: NumberClass, bitSize: BitSize): BaseType {
  for (const type of scalars) if (type.bitSize === bitSize && type.class === numberClass) return type.base;
  throw new RangeError(`there is no ${bitSize}-bit ${numberClass} type`);
}

/** `type` with an explicit layout: see `NumericType.stride`. */
export function stridedType(type: NumericType, stride: number, rowMajor = false): NumericType {
  const { kind, name, base, bitSize, rows, columns } = type;
  return { kind, name, base, class: type.class, bitSize, rows, columns, stride, rowMajor };
}

/** A `length` of 0 makes it unsized, and a `stride` of 0 leaves it with no explicit layout. */
export function arrayType(element: Type, length: number, stride = 0, specLength?: ArrayType['specLength']): ArrayType {
  return { kind: 'array', element, length, stride, specLength };
}

/** A new structure type, with its fields in this order. */
export function structType(name: string, fields: readonly StructField[], origin?: StructType): StructType {
  return { kind: 'struct', name, fields, origin };
}
