/** Array types from the sizes in brackets, which in Vulkan may depend on specialization constants. */
import { arrayType, type Type } from '@tepui/core';
import { toSpecExpression } from '../constant/spec-expression.js';
import type { Expression } from '../ir/index.js';
import { features } from '../language/features.js';
import type { Token } from '../source/token.js';
import { constant, constantInteger, defaultValue, isConstant } from './constants.js';
import type { Context } from './context.js';
import { rankOf } from './types.js';

export interface Dimension {
  readonly bracket: Token;
  readonly size: Expression | undefined;
}

const longestArray = 2 ** 31 - 1;

/** `dimensions` are as written, the outermost first. */
export function arrayOf(c: Context, element: Type, dimensions: readonly Dimension[]): Type {
  if (dimensions.length === 0) return element;
  const { bracket } = dimensions[0];
  if (element.kind === 'void') c.fail(bracket, "there are no arrays of 'void'");
  if (dimensions.length > 1 || element.kind === 'array') c.require(features.arraysOfArrays, bracket);
  if (dimensions.length + rankOf(element) > c.nestingLimit) c.refuseNesting(bracket);
  return dimensions.reduceRight<Type>(
    (inner, { size }) => (size ? sizedArray(c, inner, size) : arrayType(inner, 0)),
    element,
  );
}

function sizedArray(c: Context, element: Type, size: Expression): Type {
  const value = defaultValue(c, size);
  const length = constantInteger(c, value ? constant(size.type, value, size.location) : size, 'an array size');
  // A size computed from specialization constants may be invalid under their defaults, which the driver can override.
  const isComputed = !isConstant(size) && !(size.kind === 'variable' && !size.variable.definition);
  if (length <= 0 && !isComputed) c.fail(size.location, `an array size must be greater than zero, not ${length}`);
  if (length > longestArray && !isComputed) c.fail(size.location, `an array size cannot exceed ${longestArray}`);
  if (isConstant(size)) return arrayType(element, length);
  const specLength = toSpecExpression(size);
  if (!specLength) {
    c.reporter.stop('unsupported', size.location, 'an array size cannot be specialized by this operation');
  }
  if (specLength.kind === 'literal')
    return sizedArray(c, element, constant(size.type, [specLength.value], size.location));
  return arrayType(element, length > 0 && length <= longestArray ? length : 1, 0, specLength);
}
