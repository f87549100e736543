import { printShader, Shader } from '@tepui/nir';
import type { AnyShader } from '@tepui/core';
import { structuredPatch } from 'diff';

export function nirShaders(shaders: readonly AnyShader[]): Shader[] {
  return shaders.filter((shader) => shader instanceof Shader);
}

export function stableText(shaders: readonly Shader[]): string {
  return shaders.map((shader) => printShader(shader, { stableNames: true })).join('');
}

/** As the hunks of a unified difference. */
export function describeChange(before: string, after: string): string {
  const { hunks } = structuredPatch('', '', before, after);
  return hunks.flatMap(({ oldStart, lines }) => [`@@ line ${oldStart} @@`, ...lines]).join('\n');
}
