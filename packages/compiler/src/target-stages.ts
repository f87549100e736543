import { basicStages, CompileError, type Target } from '@tepui/core';
import type { Shader } from '@tepui/nir';

/** Refuses the first shader that is of a stage that the target lacks, or that can only follow one. */
export function checkTargetStages({ name, stages = basicStages }: Target<Shader>, shaders: readonly Shader[]): void {
  for (const { stage, info, variables } of shaders) {
    const fedByMesh = stage === 'fragment' ? variables.find(({ perPrimitive }) => perPrimitive) : undefined;
    const needed = fedByMesh ? 'mesh' : stage;
    if (stages.includes(needed)) continue;
    const location = info.file === undefined ? undefined : { file: info.file, line: 0, column: 0 };
    const reason = fedByMesh ? `, which the per-primitive input '${fedByMesh.name}' needs` : '';
    throw CompileError.of('unsupported', `the ${name} target has no ${needed} stage${reason}`, location);
  }
}
