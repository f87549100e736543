/**
 * What every other package shares: shader types and their memory layout, stages, diagnostics, reflection, and the
 * interfaces through which passes, pipelines and targets are composed. Nothing here knows a particular IR.
 */
export { CompileError, formatDiagnostic } from './diagnostics.js';
export type { Cause, Diagnostic, Note, SourceLocation } from './diagnostics.js';
export type { BlockLayout, BlockMember, InterfaceVariable, Reflection, Resource } from './reflection.js';
export type { ResourceKind, SpecConstantReflection, Specializable, StageReflection } from './reflection.js';
export { stages, type Api, type Stage } from './stages.js';
export { didYouMean } from './suggest.js';
export { checkOptions, misfit, optionChecker } from './options/check.js';
export type { OptionKind, OptionRule, OptionShape, OptionShapes, ShapeOf } from './options/shape.js';
export { withinStack } from './stack.js';
/** @internal */
export { buildId } from './build-id.js';

export { Access, baseTypes } from './types/type.js';
export type { ArrayType, BaseType, Bits, BitSize, ImageDim, ImageType, NumberClass } from './types/type.js';
export type { NumericType, PointerType, SpecExpression, StructField, StructType, Type } from './types/type.js';
export { allNumericTypes, arrayType, baseTypeOf, counterType, numericType } from './types/construct.js';
export { stridedType, structType, voidType } from './types/construct.js';
export { alignUp, componentBytes, counterBytes, explicitSize, layOut } from './types/layout.js';
export { memberOffset, memberStride, withoutLayout, type Packing } from './types/layout.js';
export { bindingCount, containsType, coordinateCount, flatLength, isDescriptor, isNumeric } from './types/query.js';
export { isOpaque, isSpecSized, locationCount, memberCount, memberType, sameType } from './types/query.js';
export { scalarCount, typeName, uniformLocationCount, withoutArrays } from './types/query.js';

export type { AnyShader, Feature, FrontEnd, Ir } from './pipeline/feature.js';
export { definePassOn, repeat } from './pipeline/pass.js';
export { dropPass, insertAfter, insertBefore, replacePass } from './pipeline/edit.js';
export { inOrder } from './pipeline/in-order.js';
export type { ClaimNames, Pass, PassContext, PassDefinition, PassSpec, Repeat, Step } from './pipeline/pass.js';
export type { PipelineEnds } from './pipeline/check.js';
export { PassError, Pipeline, type RunOptions } from './pipeline/run.js';
export type { CompiledShader, PhaseOutput, Target, TargetContext } from './pipeline/target.js';
export { parsePipeline, type Catalogue } from './pipeline/text.js';
