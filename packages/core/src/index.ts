/**
 * What every other package shares: shader types and their memory layout, stages, diagnostics, reflection, and the
 * interfaces through which passes, pipelines and targets are composed. Nothing here knows a particular IR.
 */
export { CompileError, formatDiagnostic } from './diagnostics.js';
export type { Cause, Diagnostic, Note, SourceLocation } from './diagnostics.js';
export type * from './reflection.js';
export { stages, type Api, type Stage } from './stages.js';
export { nearestName } from './suggest.js';

export { Access, baseTypes } from './types/type.js';
export type * from './types/type.js';
export * from './types/construct.js';
export * from './types/layout.js';
export * from './types/query.js';

export type { PipelineEnds } from './pipeline/check.js';
export type { AnyShader, Feature, FrontEnd, Ir } from './pipeline/feature.js';
export { definePassOn, repeat } from './pipeline/pass.js';
export { dropPass, insertAfter, insertBefore, replacePass } from './pipeline/edit.js';
export { inOrder } from './pipeline/in-order.js';
export type { ClaimNames, Pass, PassContext, PassDefinition, PassSpec, Repeat, Step } from './pipeline/pass.js';
export { PassError, Pipeline, type RunOptions } from './pipeline/run.js';
export type { CompiledShader, Target, TargetContext } from './pipeline/target.js';
export { parsePipeline, type Catalogue } from './pipeline/text.js';
export { checkShape, type Shape } from './pipeline/shape.js';
