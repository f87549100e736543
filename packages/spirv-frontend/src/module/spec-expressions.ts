/** Scalar constants are expressions, which are literals unless a specialization constant enters into them. */
import type { Bits, BitSize, SpecExpression } from '@tepui/core';
import { alu, encodeInt, evaluateChannel, intrinsics, type AluName, type Builder, type Value } from '@tepui/nir';

export function literal(value: Bits, bitSize: BitSize): SpecExpression {
  return { kind: 'literal', bitSize, value };
}

export function zero(bitSize: BitSize): SpecExpression {
  return literal(encodeInt(0, bitSize), bitSize);
}

export function operation(op: AluName, ...operands: SpecExpression[]): SpecExpression {
  const bitSize = alu[op].result.bitSize || operands[alu[op].sizingSource].bitSize;
  const expression: SpecExpression = { kind: 'op', op, bitSize, operands };
  return operands.every(({ kind }) => kind === 'literal') ? literal(defaultValue(expression), bitSize) : expression;
}

/** The value under the default specialization. */
export function defaultValue(expression: SpecExpression): Bits {
  if (expression.kind !== 'op') return expression.value;
  const op = alu[expression.op as AluName];
  const { bitSize } = op.sizingSource < 0 ? expression : expression.operands[op.sizingSource];
  return evaluateChannel(op, bitSize, expression.operands.map(defaultValue));
}

/** How many nodes it has, written out as a tree. */
export function expressionSize(expression: SpecExpression): number {
  return expression.kind === 'op' ? expression.operands.reduce((sum, operand) => sum + expressionSize(operand), 1) : 1;
}

export function buildExpression(b: Builder, expression: SpecExpression): Value {
  if (expression.kind === 'op') {
    const [x, y, z] = expression.operands.map((operand) => buildExpression(b, operand));
    return b.alu(alu[expression.op as AluName], x, y, z);
  }
  const { bitSize } = expression;
  const value = b.constant([expression.value], bitSize);
  if (expression.kind === 'literal') return value;
  return b.intrinsic(intrinsics.load_spec_constant, [value], { id: expression.id }, 1, bitSize);
}
