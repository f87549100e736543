import type { Stage } from '@tepui/core';
import type { Shader } from '@tepui/nir';

/** The stages that may run in the same wave as the one named, before it. */
const mergesWith: Partial<Record<Stage, readonly Stage[]>> = {
  'tess-control': ['vertex'],
  geometry: ['vertex', 'tess-eval'],
};

/** Splits a program into the lists of shaders that each run in one wave, all in the order of the pipeline. */
export function mergeStages(shaders: readonly Shader[]): Shader[][] {
  const waves: Shader[][] = [];
  shaders.forEach((shader, i) => {
    if (i > 0 && mergesWith[shader.stage]?.includes(shaders[i - 1].stage)) waves[waves.length - 1].push(shader);
    else waves.push([shader]);
  });
  return waves;
}
