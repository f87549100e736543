/** The shader stages, in pipeline order. */
// prettier-ignore
export const stages = [
  'vertex', 'tess-control', 'tess-eval', 'geometry', 'task', 'mesh', 'fragment', 'compute',
  'ray-generation', 'intersection', 'any-hit', 'closest-hit', 'miss', 'callable',
] as const;
/** A programmable stage of the GPU's pipeline. */
export type Stage = (typeof stages)[number];

/** The stages that OpenGL and Vulkan have without an extension. */
export const basicStages: readonly Stage[] = ['vertex', 'tess-control', 'tess-eval', 'geometry', 'fragment', 'compute'];

export function isRayStage(stage: Stage): boolean {
  return stages.indexOf(stage) >= stages.indexOf('ray-generation');
}

/** Whether the stage runs in workgroups, which have a size and shared memory. */
export function hasWorkgroups(stage: Stage): boolean {
  return stage === 'compute' || stage === 'task' || stage === 'mesh';
}

function pipelineKind(stage: Stage): string {
  if (stage === 'task' || stage === 'mesh') return 'mesh';
  return isRayStage(stage) ? 'ray' : stage === 'compute' ? 'compute' : 'vertex';
}

/** Why no pipeline can have all of these stages, if none can. They are in pipeline order. */
export function stageConflict(present: readonly Stage[]): string | undefined {
  if (present.length > 1 && present.includes('compute')) return 'a compute shader cannot be linked with other stages';
  const [first] = present;
  const follows = (stage: Stage) => pipelineKind(stage) === pipelineKind(first) || stage === 'fragment';
  const stray = present.find((stage) => !follows(stage));
  return stray && `${stray} and ${first} shaders cannot be linked together`;
}

/** The API whose rules a shader follows. OpenGL ES counts as OpenGL. */
export type Api = 'opengl' | 'vulkan';
