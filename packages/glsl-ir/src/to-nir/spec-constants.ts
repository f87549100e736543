import type { Bits, BitSize, SpecConstantReflection } from '@tepui/core';
import type { Builder, Value } from '@tepui/nir';
import { buildSpecExpression, decodeScalar } from '@tepui/nir/unstable';
import type { GlslShader } from '../ir/index.js';
import { numeric } from './values.js';

export function loadSpecConstant(b: Builder, id: number, value: Bits, bitSize: BitSize): Value {
  return buildSpecExpression(b, { kind: 'constant', id, value, bitSize });
}

export function reflectSpecConstants({ variables, layout }: GlslShader): SpecConstantReflection[] {
  const specConstants = variables.filter(({ storage }) => storage === 'spec-constant');
  if (specConstants.length === 0 && !layout.localSizeIds) return [];
  const declared = specConstants.flatMap(({ name, type, layout: { constantId: id }, value }) => {
    if (id === undefined || !value) return [];
    const scalar = numeric(type);
    return { id, name, type: scalar.name, value: String(decodeScalar(value[0], scalar.class, scalar.bitSize)) };
  });
  // The size of the workgroup can be set whether or not the code names it.
  const axes = (layout.localSizeIds ?? []).flatMap((id, axis) => {
    const name = `gl_WorkGroupSize.${'xyz'[axis]}`;
    if (id === undefined || declared.some((constant) => constant.name === name)) return [];
    return { id, name, type: 'uint', value: String(layout.localSize?.[axis] ?? 1) };
  });
  return [...declared, ...axes];
}
