/**
 * Matrix products, which NIR has as sums of scaled columns and as vectors of dot products.
 *
 * Each vector addition is seen as a list of terms as it is emitted. Once `m[0] * v.x + m[1] * v.y + m[2] * v.z` covers
 * every column of `m`, it is replaced by `OpMatrixTimesVector m v`. The partial sums are then unused, and are never
 * written.
 */
import { numericType } from '@tepui/core';
import { origin, type Code } from '../function/code.js';
import type { Node } from '../module/node.js';

/** A vector times a scalar, or with no scalar the vector alone. */
interface Term {
  readonly column: Node;
  readonly factor?: Node;
}

/** A column, as the matrix that has it and its place there. */
type Column = readonly [matrix: Node, index: number];

export class Products {
  /** The terms of each sum so far. A longer sum takes them over, even if the shorter one has become a product. */
  private readonly sums = new Map<Node, readonly Term[]>();

  constructor(private readonly code: Code) {}

  /** Only a sum that `isPartial` can be taken over. A whole product must not be regrouped with the terms of the next. */
  recognize(node: Node, isPartial: boolean): Node | undefined {
    if (node.shape.kind !== 'vector') return undefined;
    if (node.op === 'CompositeConstruct') return this.vectorTimesMatrix(node);
    if (node.op !== 'FAdd') return undefined;
    const terms = this.termsOf(node.input(0)).concat(this.termsOf(node.input(1)));
    if (terms.length > 4) return undefined;
    const result = this.matrixTimesVector(terms) ?? node;
    if (isPartial && terms.length < 4) this.sums.set(result, terms);
    return result;
  }

  private termsOf(node: Node): readonly Term[] {
    if (node.op === 'VectorTimesScalar') return [{ column: node.input(0), factor: node.input(1) }];
    return this.sums.get(node) ?? [{ column: node }];
  }

  private matrixTimesVector(terms: readonly Term[]): Node | undefined {
    const { code } = this;
    const { shape } = terms[0].column;
    const scalar = numericType(shape.base);
    const columns = terms.map(({ column }) => this.columnOf(column));
    const matrix = columns[0]?.[0];
    const placeOf = (index: number) => columns.findIndex((column) => column?.[1] === index && column[0] === matrix);
    if (matrix?.shape.columns === terms.length && terms.every((_, index) => placeOf(index) >= 0)) {
      const ordered = terms.map((_, index) => terms[placeOf(index)]);
      const vector = code.gather(ordered.map(({ factor }) => origin([factor ?? code.types.splat(scalar, 1), 0])));
      return code.compute('MatrixTimesVector', shape, matrix, vector);
    }
    // Any sum of scaled vectors is a product. It pays when the factors are the components of one vector.
    if (terms.length < 3) return undefined;
    const factors = terms.flatMap(({ factor }) => (factor ? [origin([factor, 0])] : []));
    const [[source] = []] = factors;
    const isOneVector = source?.shape.kind === 'vector' && !source.bits && factors.every(([other]) => other === source);
    if (!isOneVector || factors.length < 3) return undefined;
    const vector = code.gather(terms.map(({ factor }) => origin([factor ?? code.types.splat(scalar, 1), 0])));
    return code.compute('MatrixTimesVector', shape, this.matrixOf(terms.map(({ column }) => column)), vector);
  }

  private vectorTimesMatrix(node: Node): Node | undefined {
    const dots = node.operands.map((_, i) => node.input(i));
    if (dots.length !== node.shape.rows || dots.some(({ op }) => op !== 'Dot')) return undefined;
    const vector = [dots[0].input(0), dots[0].input(1)].find((shared) =>
      dots.every(({ operands }) => operands.includes(shared)),
    );
    if (!vector) return undefined;
    const columns = dots.map((dot) => dot.input(dot.operands[0] === vector ? 1 : 0));
    return this.code.compute('VectorTimesMatrix', node.shape, vector, this.matrixOf(columns));
  }

  private matrixOf(vectors: readonly Node[]): Node {
    const columns = vectors.map((vector) => this.columnOf(vector));
    const matrix = columns[0]?.[0];
    const isWhole =
      matrix?.shape.columns === vectors.length &&
      columns.every((column, i) => column?.[0] === matrix && column[1] === i);
    if (isWhole) return matrix;
    const { base, rows } = vectors[0].shape;
    const type = this.code.types.numeric(numericType(base, rows, vectors.length));
    if (vectors.every(({ bits }) => bits)) return this.code.module.unique('ConstantComposite', type, [...vectors]);
    return this.code.pure('CompositeConstruct', type, [...vectors]);
  }

  /** A matrix times a column of another is a column of their product. */
  private columnOf(vector: Node, depth = 0): Column | undefined {
    if (vector.op === 'CompositeExtract' && vector.input(0).type?.numeric?.kind === 'matrix') {
      return [vector.input(0), vector.operands[1] as number];
    }
    const right =
      vector.op === 'MatrixTimesVector' && depth < longestProduct && this.columnOf(vector.input(1), depth + 1);
    if (!right) return undefined;
    const { base, rows } = vector.shape;
    const product = numericType(base, rows, right[0].shape.columns);
    return [this.code.compute('MatrixTimesMatrix', product, vector.input(0), right[0]), right[1]];
  }
}

const longestProduct = 8;
