import type { Builder } from '../build/builder.js';
import { FloatControls, type Value } from '../ir/instr.js';
import { alu } from '../ops/alu.js';

/** A matrix, as its columns. */
export type Matrix = readonly Value[];

/** `column` times one channel of `vector`. A swizzle picks the channel, so that no `mov` is built to be bypassed. */
function scaledColumn(b: Builder, column: Value, vector: Value, channel: number): Value {
  const product = b.startAlu(alu.fmul, column.components);
  product.setSrc(0, column);
  product.setSrc(1, vector, channel * 0x1111);
  return b.finishAlu(product);
}

/** The product with a column vector. */
export function matrixTimesVector(b: Builder, matrix: Matrix, vector: Value): Value {
  let sum = scaledColumn(b, matrix[0], vector, 0);
  for (let i = 1; i < matrix.length; i++) {
    sum = b.fadd(sum, scaledColumn(b, matrix[i], vector, i));
    if (sum.kind !== 'alu') continue;
    sum.controls |= FloatControls.matrixSum | (i + 1 < matrix.length ? FloatControls.partialSum : 0);
  }
  return sum;
}

/** The product of a row vector. */
export function vectorTimesMatrix(b: Builder, vector: Value, matrix: Matrix): Value {
  return b.vec(matrix.map((column) => b.fdot(vector, column)));
}

/** The columns of the product. */
export function matrixTimesMatrix(b: Builder, left: Matrix, right: Matrix): Value[] {
  return right.map((column) => matrixTimesVector(b, left, column));
}

/** The columns of the matrix `column` times `row`. */
export function outerProduct(b: Builder, column: Value, row: Value): Value[] {
  return b.channels(row).map((factor) => b.fmul(column, factor));
}

/** The rows of `matrix`, as columns. */
export function transpose(b: Builder, matrix: Matrix): Value[] {
  return Array.from({ length: matrix[0].components }, (_, row) =>
    b.vec(matrix.map((column) => b.channel(column, row))),
  );
}

type Minor = (columns: readonly number[], rows: readonly number[]) => Value;

const without = (positions: readonly number[], omitted: number) => positions.filter((i) => i !== omitted);

/** The determinants of square parts of a matrix, by Laplace's expansion. Each is built once. */
function minorsOf(b: Builder, matrix: Matrix): Minor {
  const entries = matrix.map((column) => b.channels(column));
  const built = new Map<number, Value>();
  const expand: Minor = (columns, rows) => {
    // Keeping columns 0 and 1, and 2 and 3, together lets the cofactors share most of their 2x2 minors.
    const pivot = columns.find((column) => !columns.includes(column ^ 1)) ?? columns[0];
    const terms = rows.map((row, i) => {
      const term = b.fmul(entries[pivot][row], minor(without(columns, pivot), without(rows, row)));
      return (i + columns.indexOf(pivot)) % 2 ? b.fneg(term) : term;
    });
    return terms.reduce((sum, term) => b.fadd(sum, term));
  };
  const maskOf = (indices: readonly number[]) => indices.reduce((mask, index) => mask | (1 << index), 0);
  const minor: Minor = (columns, rows) => {
    if (columns.length === 1) return entries[columns[0]][rows[0]];
    const key = (maskOf(columns) << 4) | maskOf(rows);
    const value = built.get(key) ?? expand(columns, rows);
    built.set(key, value);
    return value;
  };
  return minor;
}

/** Of a square matrix. */
export function determinant(b: Builder, matrix: Matrix): Value {
  const all = [...matrix.keys()];
  return minorsOf(b, matrix)(all, all);
}

/** The columns of the inverse of a square matrix, by cofactors. */
export function inverse(b: Builder, matrix: Matrix): Value[] {
  // In 16 bits the cofactors cancel too much, and the determinant soon overflows.
  if (matrix[0].bitSize === 16) {
    const wide = matrix.map((column) => b.convert(column, 'float', 'float', 32));
    return inverse(b, wide).map((column) => b.convert(column, 'float', 'float', 16));
  }
  const all = [...matrix.keys()];
  const minor = minorsOf(b, matrix);
  const cofactor = (column: number, row: number) => {
    const value = minor(without(all, column), without(all, row));
    return (column + row) % 2 ? b.fneg(value) : value;
  };
  const scale = b.frcp(minor(all, all));
  return all.map((column) => b.fmul(b.vec(all.map((row) => cofactor(row, column))), scale));
}
