/** A member of a buffer as a list of numbers: where each lies, and what it starts as. docs/explorer.md lists the values. */
import type { BlockMember } from '@tepui/core';
import { readScalar, type Shape } from './scalars.js';

export const isUnsized = ({ arrayLength, topLevelArray }: BlockMember): boolean =>
  arrayLength === 0 || topLevelArray?.length === 0;

/** How many numbers it has, or for an unsized one, how many each of its elements has. */
export function countOf({ arrayLength = 1, topLevelArray }: BlockMember, { columns, rows }: Shape): number {
  return Math.max(topLevelArray?.length ?? 1, 1) * Math.max(arrayLength, 1) * columns * rows;
}

/** The offset of one of its numbers. A matrix goes column by column, and a field of structures element by element. */
export function offsetOf(member: BlockMember, { bytes, columns, rows }: Shape, index: number): number {
  const { offset, arrayLength = 1, arrayStride = 0, matrixStride = 0, rowMajor, topLevelArray } = member;
  const [columnStride, rowStride] = rowMajor && columns > 1 ? [bytes, matrixStride] : [matrixStride, bytes];
  const element = Math.floor(index / rows / columns);
  const [outer, inner] = arrayLength > 0 ? [Math.floor(element / arrayLength), element % arrayLength] : [0, element];
  const start = offset + outer * (topLevelArray?.stride ?? 0) + inner * arrayStride;
  return start + (Math.floor(index / rows) % columns) * columnStride + (index % rows) * rowStride;
}

/** What the values that a run starts with depend on. */
export interface Scene {
  readonly pictureSize: number;
  /** Of a compute shader's dispatch. */
  readonly invocations: number | undefined;
}

const maxElements = 4096;
const elementsInDraw = 256;

/** Values that are likely to give a picture, or a result worth reading. */
export function startingText(member: BlockMember, shape: Shape, isStorage: boolean, scene: Scene): string {
  const { name, initialWords } = member;
  const { kind, bytes, columns, rows } = shape;
  const { pictureSize, invocations } = scene;
  const each = (length: number, at: (index: number) => string | number) =>
    Array.from({ length }, (_, index) => at(index)).join(', ');
  if (initialWords) {
    const view = new DataView(Uint32Array.from(initialWords).buffer);
    return each(countOf(member, shape), (index) => readScalar(view, index * Math.max(bytes, 4), shape));
  }
  if (isUnsized(member)) {
    const count = Math.min(invocations ?? elementsInDraw, maxElements) * countOf(member, shape);
    const isResult = /out|result|count|hist|de?st|sum/i.test(name) || kind === 'bool' || bytes === 1;
    return isResult || invocations === undefined ? `0*${count}` : `0..${count - 1}`;
  }
  if (columns > 1) return each(columns * rows, (index) => Number(index % rows === Math.floor(index / rows)));
  if (/resolution|viewport|size/i.test(name) && kind !== 'bool' && (rows === 2 || rows === 3)) {
    return each(rows, (index) => (index < 2 ? pictureSize : 1));
  }
  const isCount = !isStorage && kind !== 'bool' && kind !== 'float' && /count|size|length|num|^n$/i.test(name);
  if (isCount && invocations !== undefined) return each(rows, () => Math.min(invocations, maxElements));
  const isOne = kind === 'float' && name !== 'iMouse' && !(isStorage && invocations !== undefined);
  return each(rows, () => (kind === 'bool' ? 'false' : Number(isOne)));
}
