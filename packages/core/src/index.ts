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
