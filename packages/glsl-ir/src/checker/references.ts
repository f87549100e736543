/** The operators of `GL_EXT_buffer_reference2`, which become arithmetic on 64-bit addresses. */
import { numericType, type PointerType, type Type } from '@tepui/core';
import { sameType } from '@tepui/core/unstable';
import type { ArithmeticOperator, Expression } from '../ir/index.js';
import { features } from '../language/features.js';
import type { Token } from '../source/token.js';
import { constant } from './constants.js';
import type { Context } from './context.js';
import { convertBase } from './conversions.js';
import { isIntegerScalar, quoted } from './types.js';

const address = numericType('int64');

function cast(type: Type, operand: Expression): Expression {
  return { kind: 'construct', type, location: operand.location, operands: [operand] };
}

function combine(location: Token, operator: ArithmeticOperator, left: Expression, right: Expression): Expression {
  return { kind: 'binary', type: address, location, operator, left, right };
}

function strideOf(c: Context, at: Token, type: PointerType): Expression {
  c.require(features.referenceArithmetic, at);
  const stride = c.referenceStrides.get(type.name) ?? c.fail(at, `the block behind ${quoted(type)} has no known size`);
  return constant(address, [BigInt(stride)], at);
}

/** How many bytes `count` blocks take. */
export function bytesOf(c: Context, at: Token, type: PointerType, count: Expression): Expression {
  if (!isIntegerScalar(count.type)) c.fail(at, `${quoted(type)} moves by an integer, not by ${quoted(count.type)}`);
  return combine(at, '*', convertBase(count, 'int64'), strideOf(c, at, type));
}

/** A reference plus or minus an integer, or the distance between two references. Undefined for other operands. */
export function referenceSum(
  c: Context,
  at: Token,
  operator: '+' | '-',
  left: Expression,
  right: Expression,
): Expression | undefined {
  const type = left.type.kind === 'pointer' || operator === '-' ? left.type : right.type;
  if (type.kind !== 'pointer') return undefined;
  if (operator === '-' && sameType(type, right.type)) {
    return combine(at, '/', combine(at, '-', cast(address, left), cast(address, right)), strideOf(c, at, type));
  }
  const [x, y] =
    type === left.type
      ? [cast(address, left), bytesOf(c, at, type, right)]
      : [bytesOf(c, at, type, left), cast(address, right)];
  return cast(type, combine(at, operator, x, y));
}
