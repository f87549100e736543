/** The memory layout rules of blocks. Every route to a byte offset, on any IR, goes through this file. */
import { arrayType, numericType, stridedType, structType } from './construct.js';
import { isNumeric } from './query.js';
import type { NumericType, StructField, StructType, Type } from './type.js';

/** The rules by which a block's members get their offsets. */
export type Packing = 'std140' | 'std430' | 'scalar';

/** What `layOut` returns. */
export interface Layout {
  /** The type with every offset and stride made explicit. */
  readonly type: Type;
  /** With padding at the end. An unsized array counts as empty. */
  readonly size: number;
  readonly align: number;
}

/** What one atomic counter takes in its buffer. */
export const counterBytes = 4;

/** The first multiple of `alignment` that is not less than `value`. */
export function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}

/** The bytes that one component takes in memory. A boolean takes four. */
export function componentBytes(type: NumericType): number {
  return type.bitSize === 1 ? 4 : type.bitSize / 8;
}

/**
 * Lays `type` out. A field's `offset`, `align` and `rowMajor` are honoured as GLSL's qualifiers are, except in a
 * structure that is itself a result of this function, which is laid out anew. Opaque types take no room.
 */
export function layOut(type: Type, packing: Packing, rowMajor = false): Layout {
  switch (type.kind) {
    case 'scalar':
    case 'vector': {
      const bytes = componentBytes(type);
      const alignedRows = packing === 'scalar' ? 1 : type.rows === 3 ? 4 : type.rows;
      return { type: numericType(type.base, type.rows), size: bytes * type.rows, align: bytes * alignedRows };
    }
    case 'matrix': {
      const [count, length] = rowMajor ? [type.rows, type.columns] : [type.columns, type.rows];
      const { stride, align } = repeated(layOut(numericType(type.base, length), packing), packing);
      return { type: stridedType(type, stride, rowMajor), size: stride * count, align };
    }
    case 'array': {
      const element = layOut(type.element, packing, rowMajor);
      const { stride, align } = repeated(element, packing);
      return { type: arrayType(element.type, type.length, stride, type.specLength), size: stride * type.length, align };
    }
    case 'struct':
      return layOutStruct(type.origin ?? type, packing, rowMajor);
    case 'pointer':
      return { type, size: 8, align: 8 };
    default:
      return { type, size: 0, align: 1 };
  }
}

/** The type that `layOut` made this one from. */
export function withoutLayout(type: Type): Type {
  if (isNumeric(type)) return type.stride === 0 ? type : numericType(type.base, type.rows, type.columns);
  if (type.kind === 'array') return arrayType(withoutLayout(type.element), type.length, 0, type.specLength);
  return type.kind === 'struct' ? (type.origin ?? type) : type;
}

function aggregateAlign(align: number, packing: Packing): number {
  return packing === 'std140' ? Math.max(align, 16) : align;
}

function repeated(element: Layout, packing: Packing): { stride: number; align: number } {
  const align = aggregateAlign(element.align, packing);
  return { stride: alignUp(element.size, align), align };
}

/** It is spelled out, since a spread of fields that have many shapes is slow. */
function placedField(field: StructField, type: Type, offset: number): StructField {
  const { name, align, rowMajor, access, precise, mediump, decorations } = field;
  const placed = { name, type, offset, align, rowMajor, access, precise, mediump, decorations };
  return placed satisfies Record<keyof StructField, unknown>;
}

function layOutStruct(type: StructType, packing: Packing, rowMajor: boolean): Layout {
  let end = 0;
  let align = aggregateAlign(1, packing);
  const fields: StructField[] = [];
  for (const field of type.fields) {
    const member = layOut(field.type, packing, field.rowMajor ?? rowMajor);
    const offset = alignUp(field.offset ?? end, Math.max(member.align, field.align ?? 1));
    end = Math.max(end, offset + member.size);
    align = Math.max(align, member.align);
    fields.push(placedField(field, member.type, offset));
  }
  return { type: structType(type.name, fields, type), size: alignUp(end, align), align };
}

/** The bytes between the elements, columns or components of a type with an explicit layout. */
export function memberStride(type: Type): number {
  if (type.kind === 'array') return type.stride;
  if (type.kind === 'matrix') return type.rowMajor ? componentBytes(type) : type.stride;
  if (type.kind === 'vector') return type.stride || componentBytes(type);
  throw new TypeError(`a ${type.kind} type has no stride`);
}

/** Where member `index` starts in a type with an explicit layout. */
export function memberOffset(type: Type, index: number): number {
  return type.kind === 'struct' ? (type.fields[index].offset ?? 0) : memberStride(type) * index;
}

/** The bytes that a type with an explicit layout spans, without padding at the end. */
export function explicitSize(type: Type): number {
  if (type.kind === 'struct') {
    return type.fields.reduce((end, field) => Math.max(end, (field.offset ?? 0) + explicitSize(field.type)), 0);
  }
  if (type.kind === 'array') return type.length && type.stride * (type.length - 1) + explicitSize(type.element);
  if (!isNumeric(type)) return type.kind === 'pointer' ? 8 : 0;
  const bytes = componentBytes(type);
  if (type.kind !== 'matrix') return (type.stride || bytes) * (type.rows - 1) + bytes;
  const [count, length] = type.rowMajor ? [type.rows, type.columns] : [type.columns, type.rows];
  return type.stride * (count - 1) + bytes * length;
}
