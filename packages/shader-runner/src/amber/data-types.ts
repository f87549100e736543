/** The types of a buffer's elements: where each number of an element lies, and what an image or a vertex makes of it. */
import { parseVulkanFormat, type VulkanFormat } from '../vulkan-formats.js';
import type { Literal, Reader } from './reader.js';
import type { Scalar } from './scalars.js';

export type Layout = 'std140' | 'std430';

export interface DataType {
  readonly name: string;
  /** From one element to the next, in bytes. */
  readonly stride: number;
  /** In the order in which a script gives their values. */
  readonly scalars: readonly (Scalar & { readonly offset: number })[];
  /** How many of them make a vector, or a matrix's column. */
  readonly rows: number;
  /** Absent for a matrix or a structure. */
  readonly texel?: VulkanFormat;
}

/** A scalar, a vector or a matrix, or one element of an array of those. */
export interface Shape {
  readonly scalar: Scalar;
  readonly rows: number;
  readonly columns: number;
  readonly isArray?: boolean;
}

/** From one column to the next. Amber pads to four components where std140 pads to 16 bytes. */
export function columnStride({ scalar, rows, columns, isArray }: Shape, layout: Layout): number {
  const isPadded = rows === 3 || (layout === 'std140' && (columns > 1 || isArray === true));
  return ((isPadded ? 4 : rows) * scalar.bits) / 8;
}

export function typeOfShape(
  name: string,
  shape: Shape,
  layout: Layout,
  stride = columnStride(shape, layout),
): DataType {
  const { scalar, rows, columns } = shape;
  const scalars = Array.from({ length: rows * columns }, (_, i) => ({
    ...scalar,
    offset: Math.floor(i / rows) * stride + ((i % rows) * scalar.bits) / 8,
  }));
  const channels = Array.from('RGBA'.slice(0, rows), (letter) => `${letter}${scalar.bits}`).join('');
  const kind = scalar.kind === 'float' ? 'SFLOAT' : scalar.kind.toUpperCase();
  return {
    name,
    stride: columns * stride,
    scalars,
    rows,
    texel: columns > 1 ? undefined : parseVulkanFormat(`${channels}_${kind}`),
  };
}

/** A script gives the raw integers of a normalized format, and one integer for all the channels of a packed one. */
export function typeOfFormat(name: string): DataType | undefined {
  const texel = parseVulkanFormat(name);
  if (!texel) return undefined;
  const { bits, kind, isPacked } = texel;
  const scalar: Scalar = isPacked
    ? { kind: 'uint', bits: bits.reduce((sum, width) => sum + width) }
    : { kind: kind === 'SFLOAT' ? 'float' : /^S(NORM|INT|SCALED)/.test(kind) ? 'sint' : 'uint', bits: bits[0] };
  return { ...typeOfShape(name, { scalar, rows: isPacked ? 1 : bits.length, columns: 1 }, 'std430'), texel };
}

/** Of the buffer that a pipeline draws to if it is given none. */
export const defaultColorType = (): DataType => ({
  ...typeOfShape('B8G8R8A8_UNORM', { scalar: { kind: 'uint', bits: 8 }, rows: 4, columns: 1 }, 'std430'),
  texel: parseVulkanFormat('B8G8R8A8_UNORM'),
});

export function readFormat(reader: Reader): DataType {
  const name = reader.word('a format');
  return typeOfFormat(name) ?? reader.fail(`expected a format, but found '${name}'`);
}

/** The place of the `index`th number of a buffer, whose `offset` counts from the start. */
export function scalarAt({ scalars, stride }: DataType, index: number): DataType['scalars'][number] {
  const { kind, bits, offset } = scalars[index % scalars.length];
  return { kind, bits, offset: Math.floor(index / scalars.length) * stride + offset };
}

/** Reads the `index`th number of a buffer. */
export function readValue(reader: Reader, { scalars }: DataType, index: number): Literal {
  const value = reader.literal();
  if (scalars[index % scalars.length].kind === 'float' || Number.isInteger(Number(value))) return value;
  return reader.fail(`expected an integer, but found ${value}`);
}

/** Reads the rest of a line, which must hold a number. */
export function readValues(reader: Reader, type: DataType): Literal[] {
  const values: Literal[] = [];
  do values.push(readValue(reader, type, values.length));
  while (reader.peek() !== undefined);
  return values;
}
