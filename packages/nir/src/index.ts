/**
 * NIR, the IR in the middle: SSA values under structured control flow.
 *
 * `ir/` is the data, and `ops/` the tables that define every opcode. `build/` makes and rewrites code, `analysis/`
 * answers questions about it, `text/` prints and parses it, and `validate/` checks it.
 */
export { accessOf, atomicAccess, declaredAccess, isCoherent, isUnchanging } from './ir/access.js';
export { systemValueShapes, type Builtin, type SystemValue } from './ir/builtins.js';
export { computesVector } from './ir/census.js';
export { addPhiSource, phiBlock, phiSourceFrom } from './ir/control-flow.js';
export type { Block, CfList, If, Loop, NirFunction } from './ir/control-flow.js';
export {
  hoistBranch,
  removeNode,
  replaceNodeWithList,
  sinkFollowingInto,
  truncateAfter,
  wrapInLoop,
} from './ir/edit.js';
export { discardedIterationLimit, discardsBeforeQuadReads, readsQuad, rejoinDiscardedLanes } from './ir/discards.js';
export { FloatControls, insertInstr } from './ir/instr.js';
export type { AluInstr, CallInstr, DerefInstr, Instr, IntrinsicInstr } from './ir/instr.js';
export type { PhiInstr, TexInstr, Value } from './ir/instr.js';
export { hasIndex, indicesOf, is, isOneOf, namedSource, type WithIndices } from './ir/narrow.js';
export { asDeref, chaseChannel, componentsRead, constantBits, constantUint, derefPath, effectOf } from './ir/query.js';
export { fullMask, isConvergent, ownBitSize, texSource, texSourcesOf, valueShape } from './ir/query.js';
export type { Channel } from './ir/query.js';
export { Shader, type ShaderInfo } from './ir/shader.js';
export { identitySwizzle, swizzleChannel, trimSwizzle, type Swizzle } from './ir/swizzle.js';
export { createVariable, type Sampling, type Variable, type VariableMode } from './ir/variable.js';
export { blocksOf, enclosingLoop, forEachInstr, nextBlock, someInstr } from './ir/walk.js';

export { defineAluOp, evaluateChannel, type AluOp, type AluOperand } from './ops/alu-op.js';
export { alu, aluOpNamed, conversionOp, isVec, type AluName } from './ops/alu.js';
export {
  imageOps,
  inputLoads,
  ioOps,
  outputLoads,
  outputStores,
  type ImageInstr,
  type IoInstr,
} from './ops/families.js';
export { identityOf } from './ops/identity.js';
export { Memory, type AtomicOp, type CounterOp, type IndexTypes, type Scope } from './ops/indices.js';
export { defineIntrinsic, type IntrinsicOp } from './ops/intrinsic-op.js';
export { intrinsics, type Intrinsic, type IntrinsicName } from './ops/intrinsics.js';
export { memorySpaceOf, type MemorySpace } from './ops/memory-use.js';
export { byAluOp, byIntrinsic, type IntrinsicHandlers } from './ops/tables.js';
export { decodeFloat, decodeInt, decodeScalar, encodeFloat, encodeInt, encodeScalar } from './ops/scalars.js';
export type { TexInfo, TexOp, TexSource } from './ops/texture.js';

export { copiedValue } from './build/alu-builder.js';
export { Builder } from './build/builder.js';
export { Cloner, cloneShader } from './build/clone.js';
export { bypassCopies, foldAlu } from './build/fold.js';
export { repairPhis } from './build/repair-phis.js';
export { eachFunction, rewriteAlu, rewriteInstrs, rewriteIntrinsics, rewriteTex } from './build/rewrite.js';
export { buildArrayLength, buildElementLoop, buildWithImmediate } from './build/spec-expression.js';
export { buildSpecExpression, evaluateSpecExpression, specExpressionOf } from './build/spec-expression.js';

export { defineAnalysis } from './analysis/cache.js';
export { dominance, type Dominance } from './analysis/dominance.js';
export { divergence, type Divergence } from './analysis/divergence.js';
export { controlFlowGraph, loopContains, type ControlFlowGraph } from './analysis/graph.js';
export { integerRange, type IntegerRange } from './analysis/integer-range.js';
export { useCounts, uses, type Uses } from './analysis/uses.js';

export { features, instrFeature, opcodeFeature } from './features.js';
export { defineFeature, definePass, nirIr } from './pass.js';
export { sought, type Sought } from './sought.js';
export { parseShader, parseShaders } from './text/parse.js';
export { printShader } from './text/print.js';
export { validateShader } from './validate/validate.js';
