/** Constant expressions, which are folded as they are built, and those over specialization constants, which are not. */
import type { Bits, NumericType, SourceLocation, Type } from '@tepui/core';
import { decodeInt } from '@tepui/nir';
import { evaluateConstant } from '../constant/index.js';
import { mapOperands, type Constant, type Expression } from '../ir/index.js';
import type { Context } from './context.js';
import { isIntegerScalar, quoted } from './types.js';

export function constant(type: Type, value: readonly Bits[], location: SourceLocation): Constant {
  return { kind: 'constant', type, location, value };
}

export function isConstant(node: Expression): node is Constant {
  return node.kind === 'constant';
}

/** The value of `node`, all of whose operands are constants, if it has one. */
export function folded(node: Expression): Expression {
  const value = evaluateConstant(node);
  return value ? constant(node.type, value, node.location) : node;
}

export function integerOf(type: NumericType, bits: Bits): number {
  if (type.class === 'int') return Number(decodeInt(bits, type.bitSize));
  return typeof bits === 'number' ? bits >>> 0 : Number(bits);
}

export function constantInteger(c: Context, node: Expression, subject: string): number {
  if (!isIntegerScalar(node.type)) c.fail(node.location, `${subject} must be an integer, not ${quoted(node.type)}`);
  if (!isConstant(node)) c.fail(node.location, `${subject} must be a constant expression`);
  return integerOf(node.type, node.value.at(0) ?? 0);
}

// prettier-ignore
const specializable: ReadonlySet<Expression['kind']> = new Set([
  'index', 'member', 'swizzle', 'convert', 'unary', 'binary', 'conditional', 'construct', 'builtin-call',
]);

/** The value under the default specialization, if `node` depends on nothing but specialization constants. */
export function defaultValue(c: Context, node: Expression, depth = 0): readonly Bits[] | undefined {
  if (node.kind === 'constant') return node.value;
  if (node.kind === 'variable') return node.variable.storage === 'spec-constant' ? node.variable.value : undefined;
  if (node.kind === 'length' && node.operand.type.kind === 'array' && node.operand.type.specLength) {
    return [node.operand.type.length];
  }
  if (!specializable.has(node.kind) || (node.kind === 'builtin-call' && !node.signature.pure)) return undefined;
  if (depth > c.nestingLimit) return undefined;
  const operands = defaultOperands(c, node, depth + 1);
  if (!operands) return undefined;
  if (node.kind === 'conditional') return operands[operands[0].value[0] ? 1 : 2].value;
  const copy = 'operands' in node ? { ...node, operands: [...node.operands] } : { ...node };
  let next = 0;
  mapOperands(copy, () => operands[next++]);
  return evaluateConstant(copy);
}

/** The default value of each operand, if all have one. */
function defaultOperands(c: Context, node: Expression, depth: number): Constant[] | undefined {
  let operands: Constant[] | undefined = [];
  mapOperands(node, (operand) => {
    const value = operands && defaultValue(c, operand, depth);
    if (value) operands?.push(constant(operand.type, value, operand.location));
    else operands = undefined;
    return operand;
  });
  return operands;
}
