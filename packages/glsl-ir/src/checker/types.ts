import { arrayType, isNumeric, numericType, typeName, withoutArrays, type NumericType, type Type } from '@tepui/core';
import { containsType, isOpaque, isSmallFloat } from '@tepui/core/unstable';

export const boolType = numericType('bool');
export const intType = numericType('int');
export const uintType = numericType('uint');

export function quoted(type: Type): string {
  return `'${typeName(type)}'`;
}

export function isInteger(type: Type): type is NumericType {
  return isNumeric(type) && (type.class === 'int' || type.class === 'uint');
}

export function isIntegerScalar(type: Type): type is NumericType {
  return type.kind === 'scalar' && isInteger(type);
}

export function isArithmetic(type: Type): type is NumericType {
  return isNumeric(type) && type.class !== 'bool' && !isSmallFloat(type.class);
}

export function containsSmallFloat(type: Type): boolean {
  return containsNumber(type, (part) => isSmallFloat(part.class));
}

export function containsOpaque(type: Type): boolean {
  return containsType(type, isOpaque);
}

export function isRayQuery(type: Type): boolean {
  const element = withoutArrays(type);
  return element.kind === 'abstract' && element.name === 'ray-query';
}

export function containsNumber(type: Type, test: (part: NumericType) => boolean): boolean {
  return containsType(type, (part) => isNumeric(part) && test(part));
}

export function contains64Bits(type: Type): boolean {
  return containsNumber(type, (part) => part.bitSize === 64);
}

export function isUnsized(type: Type): boolean {
  return type.kind === 'array' && (type.length === 0 || isUnsized(type.element));
}

/** `type` with its `count` outermost dimensions taken off. */
export function elementAt(type: Type, count: number): Type {
  return count > 0 && type.kind === 'array' ? elementAt(type.element, count - 1) : type;
}

/** `shape` with what lies under its `depth` outermost dimensions replaced by `element`. */
export function withElement(shape: Type, element: Type, depth = Infinity): Type {
  if (depth === 0 || shape.kind !== 'array') return element;
  return arrayType(withElement(shape.element, element, depth - 1), shape.length, 0, shape.specLength);
}

export function rankOf(type: Type): number {
  return type.kind === 'array' ? 1 + rankOf(type.element) : 0;
}

/** `type` with each missing size taken from `model`. */
export function sizedLike(type: Type, model: Type): Type {
  if (type.kind !== 'array' || model.kind !== 'array') return type;
  const { length, specLength } = type.length === 0 ? model : type;
  return arrayType(sizedLike(type.element, model.element), length, 0, specLength);
}
