/** The shared blocks of `GL_EXT_shared_memory_block`, which overlap. */
import { explicitSize } from '@tepui/core';
import type { Variable } from '@tepui/nir';

/** The bytes that they take together: those of the largest. */
export function sharedBlockBytes(variables: readonly Variable[]): number {
  return variables.reduce(
    (most, { sharedBlock, type }) => (sharedBlock ? Math.max(most, explicitSize(type)) : most),
    0,
  );
}
