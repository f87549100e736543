import type { Diagnostic, Target } from '@tepui/core';
import type { Shader } from '@tepui/nir';

/** A warning for each thing that a linked shader asks for, and that the target's code will not do. */
export function ignoredBy(target: Target<Shader>, shaders: readonly Shader[]): Diagnostic[] {
  const warnings: Diagnostic[] = [];
  for (const shader of shaders) {
    const { file } = shader.info;
    for (const what of target.ignores?.(shader, shaders) ?? []) {
      warnings.push({
        severity: 'warning',
        cause: 'unsupported',
        message: `the target ${target.name} does not support ${what}, and compiles the ${shader.stage} shader without it`,
        ...(file !== undefined && { location: { file, line: 0, column: 0 } }),
        notes: [],
      });
    }
  }
  return warnings;
}
