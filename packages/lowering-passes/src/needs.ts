/**
 * Work that only some programs need, and that leaves no mark by which the IR would show it done. The pass that does it
 * `removes` the need, and a target that cannot do without it `rejects` the need. Each test looks at a program as it
 * enters the pipeline, and errs towards yes.
 */
import type { Feature, Stage } from '@tepui/core';
import { blocksOf, defineFeature, hasIndex, someInstr, type Instr, type Shader, type VariableMode } from '@tepui/nir';
import { discardsBeforeQuadReads } from '@tepui/nir/unstable';

/** Defines a need by a test of a linked shader, before any pass has run. */
export function defineNeed<Name extends string>(name: Name, test: (shader: Shader) => boolean): Feature<Shader, Name> {
  return defineFeature(name, test, { isNeed: true });
}

/** Makes a need of a feature that only front ends make, so that a pipeline for programs without it can leave it alone. */
export function whereUsed(feature: Feature): Feature {
  return { ...feature, isNeed: true };
}

const isAt = ({ stage }: Shader, ...stages: Stage[]) => stages.includes(stage);

const indexes = (shader: Shader, ...modes: VariableMode[]) =>
  someInstr(
    shader,
    (instr) =>
      instr.kind === 'deref' &&
      instr.op === 'array' &&
      modes.includes(instr.data.mode) &&
      instr.src(1).kind !== 'const',
  );

function isRareFloatAtomic(instr: Instr): boolean {
  if (!hasIndex(instr, 'atomic') || !['fadd', 'fmin', 'fmax'].includes(instr.data.atomic)) return false;
  return instr.bitSize === 64 || hasIndex(instr, 'dim');
}

const readsPrimitiveId = ({ stage, variables }: Shader) =>
  stage === 'fragment' && variables.some(({ builtin }) => builtin === 'primitive_id');

const runsInGroups = (shader: Shader) =>
  isAt(shader, 'tess-control', 'tess-eval', 'geometry') ||
  shader.info.xfbStrides !== undefined ||
  readsPrimitiveId(shader);

/** The needs that the library's passes meet. */
export const needs = Object.freeze({
  /** Outputs that may be written anywhere, and more than once. */
  scatteredOutputs: defineNeed('scattered-outputs', ({ variables }) => variables.some(({ mode }) => mode === 'output')),
  localVariables: defineNeed('local-variables', () => true),
  /** By the `modes` of `lower-indirect-derefs`. Outputs count as locals, except in a geometry shader. */
  indirect: Object.freeze({
    input: defineNeed('indirect-inputs', (shader) => isAt(shader, 'vertex', 'fragment') && indexes(shader, 'input')),
    output: defineNeed('indirect-outputs', (shader) => isAt(shader, 'geometry') && indexes(shader, 'output')),
    local: defineNeed('indirect-locals', (shader) => indexes(shader, 'local', 'param', 'private', 'output')),
  }),
  openLoops: defineNeed('open-loops', ({ functions }) =>
    functions.some(({ body }) => blocksOf(body).some(({ next }) => next?.kind === 'loop')),
  ),
  derivativesAfterDiscard: defineNeed(
    'derivatives-after-discard',
    (shader) => discardsBeforeQuadReads(shader).size > 0,
  ),
  /** On an image or on doubles. */
  rareFloatAtomics: defineNeed('rare-float-atomics', (shader) => someInstr(shader, isRareFloatAtomic)),
  primitiveId: defineNeed('fragment-primitive-id', readsPrimitiveId),
  unsizedGroups: defineNeed('unsized-groups', runsInGroups),
  patchIo: defineNeed('patch-io', (shader) => isAt(shader, 'tess-control', 'tess-eval')),
  groupOutput: defineNeed('group-output', runsInGroups),
  mergedInputs: defineNeed('merged-inputs', (shader) => isAt(shader, 'tess-control', 'geometry')),
});
