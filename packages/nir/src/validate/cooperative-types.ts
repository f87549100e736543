/**
 * How the types of cooperative matrices must fit each other. The validator and both front ends go by these rules. A size
 * that specialization decides may still fit, so only plain constants are told apart.
 */
import {
  arrayType,
  numericType,
  typeName,
  type AbstractType,
  type NumericType,
  type SpecExpression,
  type Type,
} from '@tepui/core';
import { sameType } from '@tepui/core/unstable';
import type { MatrixReduction, TensorSetting } from '../ops/indices.js';
import type { Complaint } from './complaint.js';

export type MatrixType = AbstractType & { readonly element: NumericType };

export function isMatrix(type: Type): type is MatrixType {
  return type.kind === 'abstract' && (type.name === 'cooperative-matrix' || type.name === 'cooperative-matrix-nv');
}

export function isTensor(
  type: Type,
  name?: 'tensor-layout' | 'tensor-view',
): type is AbstractType & { readonly element?: undefined } {
  return (
    type.kind === 'abstract' &&
    (name ? type.name === name : type.name === 'tensor-layout' || type.name === 'tensor-view')
  );
}

export const MatrixUse = { a: 0, b: 1, accumulator: 2 } as const;

const known = (parameter: SpecExpression | undefined) =>
  parameter?.kind === 'literal' ? Number(parameter.value) : undefined;

/** A matrix's parameters, each `undefined` where it is not known. NVIDIA's first kind has no use. */
function shapeOf({ parameters }: AbstractType) {
  const [scope, rows, columns, use] = parameters.map(known);
  return { scope, rows, columns, use };
}

const differ = (x: number | undefined, y: number | undefined) => x !== undefined && y !== undefined && x !== y;

function kinFault(...types: MatrixType[]): Complaint {
  const [first] = types;
  const areKin = types.every((type) => type.name === first.name && !differ(shapeOf(type).scope, shapeOf(first).scope));
  return areKin ? undefined : 'the matrices must be of one kind and one scope';
}

/** `changesUse` allows an accumulator to become a factor. */
export function conversionFault(to: MatrixType, from: MatrixType, changesUse = true): Complaint {
  const [x, y] = [shapeOf(to), shapeOf(from)];
  if (differ(x.rows, y.rows) || differ(x.columns, y.columns)) return 'the matrices must have the same size';
  if (differ(x.use, y.use) && !changesUse) return 'the matrices must have the same use';
  if (differ(x.use, y.use) && y.use !== MatrixUse.accumulator) return 'only an accumulator can change its use';
  return kinFault(to, from);
}

export function productFault(result: MatrixType, ...operands: [MatrixType, MatrixType, MatrixType]): Complaint {
  const [a, b, c] = operands.map(shapeOf);
  if (differ(a.use, MatrixUse.a) || differ(b.use, MatrixUse.b) || differ(c.use, MatrixUse.accumulator)) {
    return 'the matrices must have the uses A, B and accumulator, in that order';
  }
  if (differ(a.columns, b.rows) || differ(a.rows, c.rows) || differ(b.columns, c.columns)) {
    return 'the matrices must have the sizes M x K, K x N and M x N';
  }
  return kinFault(...operands) ?? conversionFault(result, operands[2], false);
}

export function transpositionFault(to: MatrixType, from: MatrixType): Complaint {
  const [x, y] = [shapeOf(to), shapeOf(from)];
  if (differ(y.use, MatrixUse.accumulator) || differ(x.use, MatrixUse.b))
    return 'it turns an accumulator into a matrix of the use B';
  if (differ(x.rows, y.columns) || differ(x.columns, y.rows))
    return 'the result must have the rows and columns swapped';
  return sameType(to.element, from.element) ? kinFault(to, from) : 'the matrices must have the same type of element';
}

/** GLSL and SPIR-V have the same masks. */
export const reductionsByMask: readonly (MatrixReduction | undefined)[] = [undefined, 'row', 'column', 'matrix', '2x2'];

export function reductionFault(to: MatrixType, from: MatrixType, across: MatrixReduction): Complaint {
  const [x, y] = [shapeOf(to), shapeOf(from)];
  if ([x, y].some(({ use }) => differ(use, MatrixUse.accumulator))) return 'the matrices must be accumulators';
  if (across === 'row' && differ(x.rows, y.rows)) return 'the matrices must have as many rows as each other';
  if (across === 'column' && differ(x.columns, y.columns))
    return 'the matrices must have as many columns as each other';
  if (across === '2x2' && (differ(x.rows && x.rows * 2, y.rows) || differ(x.columns && x.columns * 2, y.columns))) {
    return 'the result must have half the rows and half the columns';
  }
  return sameType(to.element, from.element) ? kinFault(to, from) : 'the matrices must have the same type of element';
}

export const mostTensorDimensions = 5;

/** Of a tensor layout or view. It is 0 unless it is a plain constant in range. */
export function dimensionsOf({ parameters }: AbstractType): number {
  const count = known(parameters[0]) ?? 0;
  return count <= mostTensorDimensions ? count : 0;
}

export function tensorFault(type: AbstractType): Complaint {
  const count = dimensionsOf(type);
  if (count === 0) return `the number of dimensions must be a plain constant from 1 to ${mostTensorDimensions}`;
  if (type.name === 'tensor-layout')
    return (known(type.parameters[1]) ?? 0) > 4 ? 'there is no such clamp mode' : undefined;
  const order = type.parameters.slice(2).map(known);
  const isPermutation =
    order.length === count && order.every((i, at) => i === undefined || (i < count && order.indexOf(i) === at));
  return isPermutation ? undefined : `the order must be a permutation of the ${count} dimensions`;
}

/** How many words a setting of this layout or view takes, or 0 if it has no such setting. */
export function settingWords(type: AbstractType, setting: TensorSetting): number {
  const count = dimensionsOf(type);
  if (setting === 'dimensions' || setting === 'strides') return count;
  if (type.name === 'tensor-view') return setting === 'clip' ? 4 : 0;
  return { slice: 2 * count, 'block-sizes': count, 'clamp-value': 1, clip: 0 }[setting];
}

/** What a callback must take, and last what it must give. `pointer` stands for any device address. */
export type CallbackTypes = readonly (Type | 'pointer')[];

export const callbackTypes = {
  decode({ element }: MatrixType, layout: AbstractType): CallbackTypes {
    const coordinates = arrayType(numericType('uint'), dimensionsOf(layout));
    return ['pointer', coordinates, coordinates, element];
  },
  combine: ({ element }: MatrixType): CallbackTypes => [element, element, element],
  perElement({ element }: MatrixType, operands: readonly Type[]): CallbackTypes {
    const uint = numericType('uint');
    return [uint, uint, element, ...operands.map((type) => (isMatrix(type) ? type.element : type)), element];
  },
};

/** SPIR-V lets an integer have either sign. */
function isAlike(given: Type, wanted: Type): boolean {
  if (given.kind === 'array' && wanted.kind === 'array')
    return given.length === wanted.length && isAlike(given.element, wanted.element);
  return (
    sameType(given, wanted) || (given.kind === 'scalar' && wanted.kind === 'scalar' && `u${given.base}` === wanted.base)
  );
}

export function callbackFault(given: readonly Type[], wanted: CallbackTypes): Complaint {
  const fits = (type: Type | 'pointer', i: number) =>
    type === 'pointer' ? given[i].kind === type : isAlike(given[i], type);
  if (given.length === wanted.length && wanted.every(fits)) return undefined;
  const names = wanted.map((type) => (type === 'pointer' ? 'a buffer reference' : typeName(type)));
  return `the function must take (${names.slice(0, -1).join(', ')}) and return ${names[names.length - 1]}`;
}
