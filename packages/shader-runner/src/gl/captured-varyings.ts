/** How OpenGL counts the outputs that transform feedback captures. */
import { isNumeric, memberCount, memberType, type Type } from '@tepui/core';
import type { Shader, Variable } from '@tepui/nir';

/** An array of scalars, vectors or matrices is one varying. Other aggregates are spelt out. */
function varyingsIn(type: Type, blockDimensions = 0): number {
  if (type.kind === 'struct') return type.fields.reduce((sum, field) => sum + varyingsIn(field.type), 0);
  if (type.kind !== 'array' || (blockDimensions === 0 && isNumeric(type.element))) return 1;
  return memberCount(type) * varyingsIn(memberType(type), Math.max(blockDimensions - 1, 0));
}

export function countCapturedVaryings(shaders: readonly Shader[]): number {
  const variables: readonly Variable[] = shaders.findLast(({ stage }) => stage !== 'fragment')?.variables ?? [];
  const captured = variables.filter(({ xfbOffset }) => xfbOffset !== undefined);
  return captured.reduce((sum, { type, blockDimensions }) => sum + varyingsIn(type, blockDimensions), 0);
}
