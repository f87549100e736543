import { basicStages, CompileError, type Target } from '@tepui/core';
import type { Shader } from '@tepui/nir';

/** Refuses the first shader whose stage the target lacks. */
export function checkTargetStages({ name, stages = basicStages }: Target<Shader>, shaders: readonly Shader[]): void {
  for (const { stage, info } of shaders) {
    if (stages.includes(stage)) continue;
    const location = info.file === undefined ? undefined : { file: info.file, line: 0, column: 0 };
    throw CompileError.of('unsupported', `the ${name} target has no ${stage} stage`, location);
  }
}
