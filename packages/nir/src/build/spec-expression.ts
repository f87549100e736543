/** What expressions over specialization constants mean: as code, and as a value. */
import type { Bits, BitSize, SpecExpression } from '@tepui/core';
import type { Value } from '../ir/instr.js';
import { evaluateChannel, type AluOp } from '../ops/alu-op.js';
import { aluOpNamed } from '../ops/alu.js';
import { intrinsics } from '../ops/intrinsics.js';
import type { Builder } from './builder.js';

function opcodeNamed(name: string): AluOp {
  const op = aluOpNamed(name);
  if (!op) throw new RangeError(`there is no opcode '${name}'`);
  return op;
}

/** Code that computes `expression` from `load_spec_constant`. */
export function buildSpecExpression(b: Builder, expression: SpecExpression): Value {
  if (expression.kind === 'op') {
    const [x, y, z, w] = expression.operands.map((operand) => buildSpecExpression(b, operand));
    return b.alu(opcodeNamed(expression.op), x, y, z, w);
  }
  const { bitSize } = expression;
  const value = b.constant([expression.value], bitSize);
  if (expression.kind === 'literal') return value;
  return b.intrinsic(intrinsics.load_spec_constant, [value], { id: expression.id }, 1, bitSize);
}

/** The value of `expression`. A constant keeps its default unless `given` has bits for it. */
export function evaluateSpecExpression(
  expression: SpecExpression,
  given?: (id: number, bitSize: BitSize) => Bits | undefined,
): Bits {
  if (expression.kind === 'literal') return expression.value;
  if (expression.kind === 'constant') return given?.(expression.id, expression.bitSize) ?? expression.value;
  const op = opcodeNamed(expression.op);
  const { bitSize } = op.sizingSource < 0 ? expression : expression.operands[op.sizingSource];
  const operands = expression.operands.map((operand) => evaluateSpecExpression(operand, given));
  return evaluateChannel(op, bitSize, operands);
}
