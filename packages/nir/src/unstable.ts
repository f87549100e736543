/** What only Tepui's own packages use: the parts of the front ends and of single passes that live with the IR. */
export * from './index.js';

export { atomicAccess, coherenceOf, declaredAccess, isCoherent, isUnchanging } from './ir/access.js';
export { systemValueShapes } from './ir/builtins.js';
export { loopCounts } from './ir/control-flow.js';
export { computesVector } from './ir/census.js';
export { discardsBeforeQuadReads, readsQuad, rejoinDiscardedLanes } from './ir/discards.js';
export { hoistBranch, sinkFollowingInto, truncateAfter, wrapInLoop } from './ir/edit.js';
export { insertInstr, noteNewSources, takeNewSources } from './ir/instr.js';
export { ownBitSize, valueShape } from './ir/query.js';
export { anyOrder, anyRelaxation, relaxation } from './ir/relaxation.js';
export { hasDerivatives } from './ir/shader.js';
export { identitySwizzle, trimSwizzle } from './ir/swizzle.js';
export { isZeroedShared } from './ir/variable.js';
export { declareVerbatim, passThrough, union } from './ir/verbatim.js';
export { operandSources, operandWords } from './ops/verbatim.js';
export { buildVerbatim, isKeptVerbatim, keepVariable, type VerbatimOperand } from './build/verbatim.js';
export { nextBlock } from './ir/walk.js';

export { evaluateChannel } from './ops/alu-op.js';
export { aluOpNamed, conversionOp } from './ops/alu.js';
export { evaluateIn } from './ops/float-mode.js';
export { inputLoads, outputLoads, outputStores } from './ops/families.js';
export { identityOf } from './ops/identity.js';
export { decodeScalar, encodeScalar, halfToNumber, numberToHalf } from './ops/scalars.js';
export { smallFloatFormats, type SmallFloatFormat } from './ops/small-floats.js';

export { copiedValue } from './build/alu-builder.js';
export { buildIntrinsic } from './build/builder.js';
export { Cloner } from './build/clone.js';
export { bypassCopies, foldAlu } from './build/fold.js';
export { repairPhis } from './build/repair-phis.js';
export { buildArrayLength, buildElementLoop, buildWithImmediate } from './build/spec-expression.js';
export { buildSpecExpression, evaluateSpecExpression, specExpressionOf } from './build/spec-expression.js';

export { defineAnalysis, zeros } from './analysis/cache.js';
export { loopContains } from './analysis/graph.js';
export { isPayloadMode, stageMemory, type PayloadMode } from './ir/stage-memory.js';
export { isVolatileIn } from './ir/builtins.js';
export { checkRayIntrinsic, checkStageMemory } from './validate/ray-rules.js';
export { loadRayQuery } from './build/ray-query.js';
export { eachRayQueryProperty, rayQueryName, rayQueryProperties, rayQueryType } from './ops/ray-query-properties.js';

export { callbackName } from './build/callback.js';
export { callbackOf, callbacksOf } from './ir/callbacks.js';
export { cooperativeFault } from './validate/cooperative-rules.js';
export * as cooperative from './validate/cooperative-types.js';
