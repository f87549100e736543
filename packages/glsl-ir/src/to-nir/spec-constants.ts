import type { Bits, BitSize, SpecConstantReflection, SpecExpression } from '@tepui/core';
import { aluOpNamed, decodeScalar, intrinsics, type Builder, type Value } from '@tepui/nir';
import type { Variable } from '../ir/index.js';
import { numeric } from './values.js';

export function loadSpecConstant(b: Builder, id: number, value: Bits, bitSize: BitSize): Value {
  return b.intrinsic(intrinsics.load_spec_constant, [b.constant([value], bitSize)], { id }, 1, bitSize);
}

export function emitSpecExpression(b: Builder, expression: SpecExpression): Value {
  const { bitSize } = expression;
  if (expression.kind === 'literal') return b.constant([expression.value], bitSize);
  if (expression.kind === 'constant') return loadSpecConstant(b, expression.id, expression.value, bitSize);
  const op = aluOpNamed(expression.op);
  if (!op) throw new RangeError(`there is no opcode ${expression.op}`);
  const [x, y, z, w] = expression.operands.map((operand) => emitSpecExpression(b, operand));
  return b.alu(op, x, y, z, w);
}

export function reflectSpecConstants(variables: readonly Variable[]): SpecConstantReflection[] {
  const specConstants = variables.filter(({ storage }) => storage === 'spec-constant');
  return specConstants.flatMap(({ name, type, layout: { constantId: id }, value }) => {
    if (id === undefined || !value) return [];
    const scalar = numeric(type);
    return { id, name, type: scalar.name, value: String(decodeScalar(value[0], scalar.class, scalar.bitSize)) };
  });
}
