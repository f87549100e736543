/** Scalar constants are expressions, which are literals unless a specialization constant enters into them. */
import type { Bits, BitSize, SpecExpression } from '@tepui/core';
import { alu, encodeInt, type AluName } from '@tepui/nir';
import { evaluateSpecExpression } from '@tepui/nir/unstable';
import type { Source } from './source.js';

export function literal(value: Bits, bitSize: BitSize): SpecExpression {
  return { kind: 'literal', bitSize, value };
}

export function zero(bitSize: BitSize): SpecExpression {
  return literal(encodeInt(0, bitSize), bitSize);
}

export function operation(op: AluName, ...operands: SpecExpression[]): SpecExpression {
  const bitSize = alu[op].result.bitSize || operands[alu[op].sizingSource].bitSize;
  const expression: SpecExpression = { kind: 'op', op, bitSize, operands };
  // How a float is rounded depends on the entry point.
  return alu[op].result.type !== 'float' && operands.every(({ kind }) => kind === 'literal')
    ? literal(evaluateSpecExpression(expression), bitSize)
    : expression;
}

/** How many nodes it has, written out as a tree. */
export function expressionSize(expression: SpecExpression): number {
  return expression.kind === 'op' ? expression.operands.reduce((sum, operand) => sum + expressionSize(operand), 1) : 1;
}

/** A size under the default specialization. The driver may never use the defaults, so 1 stands in for a bad one. */
export function defaultExtent(source: Source, size: SpecExpression, whole: string, parts: string): number {
  const extent = Number(evaluateSpecExpression(size));
  if (extent > 0 && extent < 2 ** 31) return extent;
  return size.kind === 'literal' ? source.invalid(`${whole} cannot have ${extent} ${parts}`) : 1;
}
