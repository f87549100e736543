import type { Value } from '@tepui/nir';
import * as math from '@tepui/nir/math';
import { aggregate } from '../function/data.js';
import type { Frame, Handlers } from '../function/frame.js';
import { membersOf } from '../function/pointers.js';

/** A matrix operand, as its columns. */
export function matrix(f: Frame, index: number): Value[] {
  const operand = f.operand(index);
  f.source.check(operand.type.plain.kind === 'matrix', 'an operand must be a matrix');
  return membersOf(f, operand).map((column) => f.leaf(column, operand.type.members[0]));
}

/** Checks that `vector` has `count` components as wide as those of `columns`. */
function fitting(f: Frame, vector: Value, count: number, columns: readonly Value[]): Value {
  return vector.components === count && vector.bitSize === columns[0].bitSize ? vector : f.mismatch();
}

export const matrices: Handlers = {
  Transpose: (f) => aggregate(math.transpose(f.b, matrix(f, 0))),
  MatrixTimesScalar: (f) => {
    const columns = matrix(f, 0);
    const scalar = fitting(f, f.value(1, 'float'), 1, columns);
    return aggregate(columns.map((column) => f.b.fmul(column, scalar)));
  },
  MatrixTimesVector: (f) => {
    const columns = matrix(f, 0);
    return math.matrixTimesVector(f.b, columns, fitting(f, f.value(1, 'float'), columns.length, columns));
  },
  VectorTimesMatrix: (f) => {
    const columns = matrix(f, 1);
    return math.vectorTimesMatrix(f.b, fitting(f, f.value(0, 'float'), columns[0].components, columns), columns);
  },
  MatrixTimesMatrix: (f) => {
    const [left, right] = [matrix(f, 0), matrix(f, 1)];
    fitting(f, right[0], left.length, left);
    return aggregate(math.matrixTimesMatrix(f.b, left, right));
  },
  OuterProduct: (f) => {
    const [column, row] = [f.value(0, 'float'), f.value(1, 'float')];
    return aggregate(math.outerProduct(f.b, column, fitting(f, row, row.components, [column])));
  },
};
