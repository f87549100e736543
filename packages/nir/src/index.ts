/**
 * NIR, the IR in the middle: SSA values under structured control flow.
 *
 * `ir/` is the data, and `ops/` the tables that define every opcode. `build/` makes and rewrites code, `analysis/`
 * answers questions about it, `text/` prints and parses it, and `validate/` checks it.
 */
// Shaders, variables and control flow
export { Shader, subgroupSizes, type ShaderInfo } from './ir/shader.js';
export { createVariable, type Interpolation, type Sampling, type Variable, type VariableMode } from './ir/variable.js';
export type { Builtin, SystemValue } from './ir/builtins.js';
export type { Block, CfList, If, Loop, NirFunction } from './ir/control-flow.js';
export { blocksOf, enclosingLoop, forEachInstr, someInstr } from './ir/walk.js';
export { discardedIterationLimit } from './ir/discards.js';

// Instructions, and questions about one
export { FloatControls } from './ir/instr.js';
export type { AluInstr, CallInstr, ConstInstr, DerefInfo, DerefInstr, Instr, InstrBase, InstrOf } from './ir/instr.js';
export type { IntrinsicInstr, JumpInstr, PhiInstr, TexInstr, UndefInstr, Value } from './ir/instr.js';
export { hasIndex, is, isOneOf, namedSource, type WithIndices } from './ir/narrow.js';
export { asDeref, chaseChannel, componentsRead, constantBits, constantUint, derefPath, effectOf } from './ir/query.js';
export { fullMask, isConvergent, texSource, texSourcesOf, type Channel } from './ir/query.js';
export { addPhiSource, phiBlock, phiSourceFrom } from './ir/control-flow.js';
export { swizzleChannel, type Swizzle } from './ir/swizzle.js';
export { accessOf } from './ir/access.js';

// Opcodes
export { alu, isVec, type AluName } from './ops/alu.js';
export { defineAluOp } from './ops/alu-op.js';
export type { AluOp, AluOperand, AluTraits, Meaning, WideMeaning } from './ops/alu-op.js';
export { intrinsics, type Intrinsic, type IntrinsicName } from './ops/intrinsics.js';
export { defineIntrinsic, type IntrinsicOp, type IntrinsicSpec, type IntrinsicTraits } from './ops/intrinsic-op.js';
export type { Effect, ResultDivergence, ValueShape } from './ops/intrinsic-op.js';
export { imageOps, ioOps, type ImageInstr, type IoInstr } from './ops/families.js';
export { Memory, type AtomicOp, type CounterOp, type IndexTypes, type Scope } from './ops/indices.js';
export type { MatrixReduction, TensorSetting } from './ops/indices.js';
export { memorySpaceOf, type MemorySpace, type MemoryUse } from './ops/memory-use.js';
export type { RayQueryProperty } from './ops/ray-query-properties.js';
export type { TexInfo, TexOp, TexSource } from './ops/texture.js';
export { byAluOp, byIntrinsic, type IntrinsicHandlers } from './ops/tables.js';
export { decodeFloat, decodeInt, encodeFloat, encodeInt, type Scalar } from './ops/scalars.js';

// Making and changing code
export { Builder } from './build/builder.js';
export { cloneShader } from './build/clone.js';
export { eachFunction, rewriteAlu, rewriteInstrs, rewriteIntrinsics, rewriteTex } from './build/rewrite.js';
export type { Rewriter } from './build/rewrite.js';
export { removeNode, replaceNodeWithList } from './ir/edit.js';

// Analyses
export { divergence, type Divergence } from './analysis/divergence.js';
export { dominance, type Dominance } from './analysis/dominance.js';
export { controlFlowGraph, type ControlFlowGraph } from './analysis/graph.js';
export { integerRange, type IntegerRange } from './analysis/integer-range.js';
export { foldModifiers, type ModifiedSource, type ModifierRules, type Modifiers } from './analysis/modifiers.js';
export { useCounts, uses, type User, type Uses } from './analysis/uses.js';

// Passes
export { defineFeature, definePass, nirIr } from './pass.js';
export { features, instrFeature, opcodeFeature } from './features.js';
export { sought, type ShaderPredicate, type Sought } from './sought.js';
export type { Census, Sort } from './ir/census.js';

// Text and validation
export { parseShader, parseShaders, type ParseOptions } from './text/parse.js';
export { printShader, type PrintOptions } from './text/print.js';
export { validateShader } from './validate/validate.js';

// The layers of `Builder`, and what the type checker works out an opcode's operands with
export type { Emitter } from './build/emitter.js';
export type { AluBuilder, Arithmetic, OpcodeMethods, Operands } from './build/alu-builder.js';
export type { Fitting, ValuesFor } from './build/builder.js';
export type { SourceName } from './ir/narrow.js';
export type { ArityOf } from './ops/alu-op.js';
export type { IndicesFrom } from './ops/indices.js';
export type { Asking, SourceNameIn } from './ops/intrinsic-op.js';

// What only SPIR-V output reads
export type { LoopCounts } from './ir/control-flow.js';
export type { VerbatimInfo, VerbatimVariable } from './ir/verbatim.js';
