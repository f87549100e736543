/** The types of cooperative matrices and tensors, which take parameters, and their constructors and operators. */
import { numericType, type AbstractType, type NumberClass, type SpecExpression, type Type } from '@tepui/core';
import { abstractType, abstractTypeFault, allNumericTypes, containsType, sameType } from '@tepui/core/unstable';
import { cooperative } from '@tepui/nir/unstable';
import { toSpecExpression } from '../constant/spec-expression.js';
import type { Binary, BinaryOperator, Expression } from '../ir/index.js';
import type { Token } from '../source/token.js';
import { defaultValue, isConstant } from './constants.js';
import type { Context } from './context.js';
import { convertBase, tryConvert } from './conversions.js';
import { boolType, isArithmetic, isIntegerScalar, quoted } from './types.js';

const { isMatrix, isTensor } = cooperative;

/** These can only be in an invocation's own variables. */
export function containsCooperative(type: Type): boolean {
  return containsType(type, (part) => isMatrix(part) || isTensor(part));
}

const literal = (value: number, bitSize: 1 | 32 = 32): SpecExpression => ({ kind: 'literal', bitSize, value });

function parameterOf(c: Context, given: Expression, isFlag = false): SpecExpression {
  const { type, location } = given;
  if (isFlag ? type !== boolType : !isIntegerScalar(type)) {
    c.fail(location, `this parameter must be ${isFlag ? "a 'bool'" : 'an integer'}, not ${quoted(type)}`);
  }
  const isWord = isFlag || (isIntegerScalar(type) && type.bitSize === 32);
  const node = isWord ? given : convertBase(given, 'uint');
  if (isConstant(node)) return literal(Number(node.value[0]) >>> 0, isFlag ? 1 : 32);
  return (
    (defaultValue(c, node) && toSpecExpression(node)) ??
    c.fail(location, 'the parameter of a type must be a constant expression')
  );
}

/** Parameters that are left out take their defaults: no clamping, no dimensions of its own, and the usual order. */
export function tensorType(
  c: Context,
  at: Token,
  name: 'tensor-layout' | 'tensor-view',
  given: readonly Expression[],
): AbstractType {
  const isView = name === 'tensor-view';
  const parameters = given.map((parameter, i) => parameterOf(c, parameter, isView && i === 1));
  if (parameters.length === 1) parameters.push(literal(0, isView ? 1 : 32));
  const count = isView ? cooperative.dimensionsOf(abstractType(name, parameters)) : 0;
  while (parameters.length - 2 < count && given.length > 0) parameters.push(literal(parameters.length - 2));
  const type = abstractType(name, parameters);
  const fault = abstractTypeFault(type) ?? cooperative.tensorFault(type);
  return fault ? c.fail(at, fault) : type;
}

const nvClasses: Readonly<Partial<Record<string, NumberClass>>> = {
  fcoopmatNV: 'float',
  icoopmatNV: 'int',
  ucoopmatNV: 'uint',
};

/** The type that the keyword `at` names with these parameters. Only `coopmat` starts with an `element`. */
export function parameterizedType(
  c: Context,
  at: Token,
  element: Type | undefined,
  given: readonly Expression[],
): Type {
  if (at.text.startsWith('tensor'))
    return tensorType(c, at, at.text === 'tensorViewNV' ? 'tensor-view' : 'tensor-layout', given);
  c.unit.layout.memoryModel = 'vulkan';
  const parameters = given.map((parameter) => parameterOf(c, parameter));
  let type = abstractType('cooperative-matrix', parameters, element);
  if (!element) {
    const [bits, ...others] = parameters;
    const scalar = allNumericTypes().find(
      (candidate) =>
        candidate.class === nvClasses[at.text] && bits.kind === 'literal' && candidate.bitSize === bits.value,
    );
    if (!scalar || others.length !== 3) c.fail(at, `'${at.text}' takes the bits of an element, scope, rows, columns`);
    type = abstractType('cooperative-matrix-nv', others, numericType(scalar.base));
  }
  const fault = abstractTypeFault(type);
  const use = type.parameters.at(3);
  if (!fault && use?.kind === 'literal' && use.value > 2)
    c.fail(given[3].location, "the use of a matrix is 'gl_MatrixUseA', 'gl_MatrixUseB' or 'gl_MatrixUseAccumulator'");
  return fault ? c.fail(at, fault) : type;
}

export function checkMatrixConversion(
  c: Context,
  at: Token,
  to: cooperative.MatrixType,
  from: cooperative.MatrixType,
): void {
  const fault = cooperative.conversionFault(to, from, c.language.extensions.has('NV_cooperative_matrix2'));
  if (fault) c.fail(at, `cannot construct ${quoted(to)} from ${quoted(from)}`, fault);
}

/** From a scalar, which fills it, or from another matrix. */
export function constructedMatrix(
  c: Context,
  at: Token,
  type: cooperative.MatrixType,
  operands: Expression[],
): Expression {
  const [operand] = operands;
  const from = operand.type;
  if (operands.length > 1) c.fail(at, `the constructor of ${quoted(type)} takes one argument`);
  if (isMatrix(from)) checkMatrixConversion(c, at, type, from);
  else if (from.kind !== 'scalar') c.fail(at, `cannot construct ${quoted(type)} from ${quoted(from)}`);
  return { kind: 'construct', type, location: at, operands: [convertBase(operand, type.element.base)] };
}

export const hasArithmetic = (type: Type): boolean => isMatrix(type) && isArithmetic(type.element);

/** An operator with a matrix on either side. */
export function matrixOperation(
  c: Context,
  operator: BinaryOperator,
  at: Token,
  first: Expression,
  second: Expression,
): Binary {
  const type = isMatrix(first.type) ? first.type : second.type;
  const scalar = (operand: Expression) =>
    (isMatrix(type) && operator === '*' && tryConvert(c, operand, type.element)) || undefined;
  const [left, right] = [first, second].map((operand) => (sameType(operand.type, type) ? operand : scalar(operand)));
  const multipliesNv =
    operator === '*' && isMatrix(type) && type.name === 'cooperative-matrix-nv' && sameType(first.type, second.type);
  if (left && right && ['+', '-', '*', '/'].includes(operator) && hasArithmetic(type) && !multipliesNv) {
    return { kind: 'binary', type, location: at, operator, left, right };
  }
  const hint =
    'matrices of one type, whose elements have arithmetic, can be added, subtracted, multiplied and divided, and one can be multiplied by a scalar';
  return c.fail(at, `invalid operands to '${at.text}': ${quoted(first.type)} and ${quoted(second.type)}`, hint);
}
