import type { Bits, BitSize, SpecConstantReflection } from '@tepui/core';
import { buildSpecExpression, decodeScalar, type Builder, type Value } from '@tepui/nir';
import type { Variable } from '../ir/index.js';
import { numeric } from './values.js';

export function loadSpecConstant(b: Builder, id: number, value: Bits, bitSize: BitSize): Value {
  return buildSpecExpression(b, { kind: 'constant', id, value, bitSize });
}

export function reflectSpecConstants(variables: readonly Variable[]): SpecConstantReflection[] {
  const specConstants = variables.filter(({ storage }) => storage === 'spec-constant');
  return specConstants.flatMap(({ name, type, layout: { constantId: id }, value }) => {
    if (id === undefined || !value) return [];
    const scalar = numeric(type);
    return { id, name, type: scalar.name, value: String(decodeScalar(value[0], scalar.class, scalar.bitSize)) };
  });
}
