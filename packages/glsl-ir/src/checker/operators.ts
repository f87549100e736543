import { isNumeric, numericType, type NumericType, type SourceLocation, type Type } from '@tepui/core';
import { containsType, isAbstract, isOpaque, isSmallFloat, sameType } from '@tepui/core/unstable';
import { cooperative } from '@tepui/nir/unstable';
import type { ArithmeticOperator, Binary, BinaryOperator, Expression, Unary } from '../ir/index.js';
import { features } from '../language/features.js';
import type { Token } from '../source/token.js';
import { folded, isConstant } from './constants.js';
import type { Context } from './context.js';
import { baseConverts, conversionHint, convertBase, convertTo, tryConvert } from './conversions.js';
import { hasArithmetic, matrixOperation } from './cooperative-types.js';
import { checkWritable } from './lvalues.js';
import { bytesOf, referenceSum } from './references.js';
import { boolType, containsOpaque, containsSmallFloat, isArithmetic, isInteger, isUnsized, quoted } from './types.js';

type Family = 'arithmetic' | 'integer' | 'shift' | 'relational' | 'equality' | 'logical';

// prettier-ignore
const families: Readonly<Record<BinaryOperator, Family>> = {
  '+': 'arithmetic', '-': 'arithmetic', '*': 'arithmetic', '/': 'arithmetic',
  '%': 'integer', '&': 'integer', '|': 'integer', '^': 'integer', '<<': 'shift', '>>': 'shift',
  '<': 'relational', '>': 'relational', '<=': 'relational', '>=': 'relational',
  '==': 'equality', '!=': 'equality', '&&': 'logical', '||': 'logical', '^^': 'logical',
};

const expectations: Readonly<Record<Family, string>> = {
  arithmetic: 'it takes numbers of one base type and of shapes that fit',
  integer: 'it takes integers of one base type and of shapes that fit',
  shift: 'it takes integers, and a vector only shifts one of its size',
  relational: "it takes scalar numbers; 'lessThan' and its kin compare vectors",
  equality: 'it takes two values of one type, which is not opaque',
  logical: "it takes two values of type 'bool'",
};

export function binary(c: Context, at: Token, left: Expression, right: Expression): Expression {
  if ((left.type.kind === 'pointer' || right.type.kind === 'pointer') && (at.kind === '+' || at.kind === '-')) {
    const sum = referenceSum(c, at, at.kind, left, right);
    if (sum) return sum;
  }
  const node = typedBinary(c, at.kind as BinaryOperator, at, left, right);
  return isConstant(left) && isConstant(right) ? folded(node) : node;
}

function typedBinary(c: Context, operator: BinaryOperator, at: Token, first: Expression, second: Expression): Binary {
  if (cooperative.isMatrix(first.type) || cooperative.isMatrix(second.type))
    return matrixOperation(c, operator, at, first, second);
  const family = families[operator];
  let left = first;
  let right = second;
  if (family !== 'shift' && isNumeric(left.type) && isNumeric(right.type) && left.type.base !== right.type.base) {
    if (baseConverts(c.language, right.type, left.type)) right = convertBase(right, left.type.base);
    else if (baseConverts(c.language, left.type, right.type)) left = convertBase(left, right.type.base);
  }
  const type = resultType(operator, family, left.type, right.type) ?? refuseOperands(c, at, family, first, second);
  if (family === 'integer' || family === 'shift') c.require(features.integerOperators, at, `'${at.text}'`);
  if (family === 'equality') checkWholeValue(c, left.type, at);
  return { kind: 'binary', type, location: at, operator, left, right };
}

function refuseOperands(
  c: Context,
  at: Token,
  family: Family,
  { type: a }: Expression,
  { type: b }: Expression,
): never {
  if (containsSmallFloat(a) || containsSmallFloat(b)) {
    c.fail(
      at,
      `invalid operands to '${at.text}': ${quoted(a)} and ${quoted(b)}`,
      "bfloat16 and 8-bit floats have no operators: convert them to 'float'",
    );
  }
  const mixed = isArithmetic(a) && isArithmetic(b) && (a.class === 'float') !== (b.class === 'float');
  const hint =
    mixed && family !== 'integer' && !c.has(features.implicitConversions)
      ? c.refusal(features.implicitConversions.description, features.implicitConversions)
      : expectations[family];
  return c.fail(at, `invalid operands to '${at.text}': ${quoted(a)} and ${quoted(b)}`, hint);
}

function resultType(operator: BinaryOperator, family: Family, a: Type, b: Type): Type | undefined {
  if (family === 'logical') return a === boolType && b === boolType ? boolType : undefined;
  if (family === 'equality') return sameType(a, b) && isComparable(a) ? boolType : undefined;
  if (!isArithmetic(a) || !isArithmetic(b)) return undefined;
  if (family === 'shift') return isInteger(a) && isInteger(b) && (b.rows === 1 || b.rows === a.rows) ? a : undefined;
  if (a.base !== b.base || (family === 'integer' && a.class === 'float')) return undefined;
  if (family === 'relational') return a.kind === 'scalar' && b.kind === 'scalar' ? boolType : undefined;
  if (a.kind === 'scalar') return b;
  if (b.kind === 'scalar') return a;
  if (operator === '*' && (a.kind === 'matrix' || b.kind === 'matrix')) return productType(a, b);
  return a === b ? a : undefined;
}

function isComparable(type: Type): boolean {
  const isRefused = (part: Type) => isOpaque(part) || isAbstract(part) || (isNumeric(part) && isSmallFloat(part.class));
  return type.kind !== 'void' && !containsType(type, isRefused);
}

function productType(a: NumericType, b: NumericType): Type | undefined {
  if (a.kind === 'vector') return a.rows === b.rows ? numericType(a.base, b.columns) : undefined;
  return a.columns === b.rows ? numericType(a.base, a.rows, b.columns) : undefined;
}

/** Checks a value that is assigned, compared or selected as a whole. */
export function checkWholeValue(c: Context, type: Type, at: SourceLocation): void {
  if (isNumeric(type)) return;
  if (isUnsized(type)) c.fail(at, 'an array with no size cannot be used as a whole');
  if (c.language.es ? containsType(type, (part) => part.kind === 'array') : type.kind === 'array') {
    c.require(features.arrayValues, at);
  }
}

export function unary(c: Context, at: Token, operand: Expression): Expression {
  const { type } = operand;
  const operator = at.kind as '+' | '-' | '!' | '~';
  const valid =
    operator === '!'
      ? type === boolType
      : operator === '~'
        ? isInteger(type)
        : isArithmetic(type) || hasArithmetic(type);
  if (!valid) c.fail(at, `invalid operand to '${operator}': ${quoted(type)}`);
  if (operator === '~') c.require(features.integerOperators, at, "'~'");
  // The conversion changes nothing, but keeps `+x` from being an l-value.
  if (operator === '+') return isConstant(operand) ? operand : { kind: 'convert', type, location: at, operand };
  const node: Unary = { kind: 'unary', type, location: at, operator, operand };
  return isConstant(operand) ? folded(node) : node;
}

export function increment(c: Context, at: Token, target: Expression, postfix: boolean): Expression {
  const { type } = target;
  if (!isArithmetic(type)) c.fail(at, `invalid operand to '${at.text}': ${quoted(type)}`);
  checkWritable(c, target, at);
  return { kind: 'increment', type, location: at, operator: at.kind === '++' ? '+' : '-', postfix, target };
}

export function assignment(c: Context, at: Token, target: Expression, source: Expression): Expression {
  const { type } = target;
  checkWritable(c, target, at);
  if (at.kind === '=') {
    checkWholeValue(c, type, at);
    const value = convertTo(c, source, type, at, 'in an assignment');
    return { kind: 'assign', type, location: at, operator: undefined, target, value };
  }
  const operator = at.kind.slice(0, -1) as ArithmeticOperator;
  if (type.kind === 'pointer' && (operator === '+' || operator === '-')) {
    return { kind: 'assign', type, location: at, operator, target, value: bytesOf(c, at, type, source) };
  }
  const operation = typedBinary(c, operator, at, target, source);
  if (operation.type !== type && !sameType(operation.type, type)) {
    const message = `the result of '${at.text}' is ${quoted(operation.type)}, which cannot be stored in ${quoted(type)}`;
    c.fail(at, message);
  }
  return { kind: 'assign', type, location: at, operator, target, value: operation.right };
}

export function checkCondition(c: Context, condition: Expression): Expression {
  const { type, location } = condition;
  if (type !== boolType) c.error(location, `a condition must be 'bool', not ${quoted(type)}`);
  return condition;
}

export function conditional(c: Context, at: Token, condition: Expression, a: Expression, b: Expression): Expression {
  checkCondition(c, condition);
  const whenTrue = tryConvert(c, a, b.type) ?? a;
  const { type } = whenTrue;
  const whenFalse =
    tryConvert(c, b, type) ??
    c.fail(
      at,
      `the two results of '?:' differ: ${quoted(a.type)} and ${quoted(b.type)}`,
      conversionHint(c, b.type, type),
    );
  if (containsOpaque(type)) c.fail(at, `'?:' cannot select the opaque type ${quoted(type)}`);
  checkWholeValue(c, type, at);
  if (isConstant(condition) && isConstant(a) && isConstant(b)) return condition.value[0] ? whenTrue : whenFalse;
  return { kind: 'conditional', type, location: at, condition, whenTrue, whenFalse };
}

export function sequence(c: Context, at: Token, operands: Expression[]): Expression {
  const last = operands[operands.length - 1];
  if (operands.every(isConstant) && !c.has(features.nonConstantSequence)) return last;
  return { kind: 'sequence', type: last.type, location: at, operands };
}
