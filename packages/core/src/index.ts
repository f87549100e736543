/**
 * What every other package shares: shader types and their memory layout, stages, diagnostics, reflection, and the
 * interfaces through which passes, pipelines and targets are composed. Nothing here knows a particular IR.
 */
// Diagnostics
export { CompileError, formatDiagnostic } from './diagnostics.js';
export type { Cause, Diagnostic, Note, SourceLocation } from './diagnostics.js';

// Stages and reflection
export { basicStages, stages, type Api, type Stage } from './stages.js';
export type {
  BlockLayout,
  BlockMember,
  InterfaceVariable,
  Payload,
  Reflection,
  Resource,
  ResourceKind,
} from './reflection.js';
export type { SpecConstantReflection, Specializable, StageModes, StageReflection } from './reflection.js';

// Shader types
export { Access } from './types/type.js';
export type { ArrayType, CounterType, ImageType, NumericType, OpaqueType, PointerType } from './types/type.js';
export type { AbstractName } from './types/abstract.js';
export type { AbstractType, SamplerType, StructField, StructType, Type, VoidType } from './types/type.js';
export type { BaseType, Bits, BitSize, ImageDim, NumberClass, SmallFloat, SpecExpression } from './types/type.js';
export type { SpirvAnnotation, SpirvId, SpirvName } from './types/verbatim.js';
export { arrayType, numericType, structType } from './types/construct.js';
export { explicitSize, layOut, memberOffset, memberStride, type Layout, type Packing } from './types/layout.js';
export { coordinateCount, isNumeric, locationCount, memberCount, memberType } from './types/query.js';
export { scalarCount, typeName, withoutArrays } from './types/query.js';

// Passes and pipelines
export type { AnyShader, Feature, FrontEnd, Ir } from './pipeline/feature.js';
export { repeat } from './pipeline/pass.js';
export type { Pass, PassContext, PassDefinition, PassSpec, Repeat, Step } from './pipeline/pass.js';
export { dropPass, insertAfter, insertBefore, replacePass } from './pipeline/edit.js';
export { inOrder } from './pipeline/in-order.js';
export type { PipelineEnds } from './pipeline/check.js';
export type { Catalogue } from './pipeline/text.js';
export { PassError, Pipeline, type RunOptions } from './pipeline/run.js';

// Targets
export type { CompiledShader, PhaseOutput, Target, TargetContext } from './pipeline/target.js';
export { checkOptions, misfit, optionChecker } from './options/check.js';
export type { OptionKind, OptionRule, OptionShape, OptionShapes, ShapeOf } from './options/shape.js';

// What the type checker works out the claims of passes with
export type { Claim, ClaimNames, Features, PassHeader } from './pipeline/pass.js';
export type { ClaimedNames, KnownNames, MisplacedNames, OrderedSteps } from './pipeline/in-order.js';
