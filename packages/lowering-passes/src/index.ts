/**
 * The library of NIR passes, one a file. `lower/` removes what a target cannot take, by topic; `opt/` makes code
 * smaller or faster; and `link/` works across stages. Presets are lists of steps that a target's pipeline starts from.
 * The passes over GLSL IR are the subpath `/glsl`, so that a SPIR-V driver never loads that front end, and the
 * program linker is `/linker`.
 */
// Passes and presets
export * from './passes.js';
export { cleanUp, lowerAccess, prepare, prepareForHardware, toRegisters } from './presets.js';
export { optimize, optimizeAt, optimizeLate } from './presets.js';
export { defineNeed, needs, whereUsed } from './needs.js';
export { nontrivialRegisters } from './lower/registers/trivialize-registers.js';
export { floatBooleanOps } from './lower/arithmetic/lower-bool-to-float.js';
export { packedOpcodes } from './opt/pack-halves/opcodes.js';

// Stages that run in groups, and transform feedback
export { groupIntrinsics, type CaptureCounter } from './lower/groups/intrinsics.js';
export { capturedWords, type CapturedWord } from './shared/captured-outputs.js';

// Blending in the shader
export { blendIntrinsics, type BlendOptions } from './lower/blend/lower-blend.js';
export { colorTargetShape, logicOps, type BlendEquation, type BlendFactor } from './lower/blend/state.js';
export type { BlendTarget, ColorTargetState, LogicOp } from './lower/blend/state.js';

// The options of passes
export type { AluToScalarOptions } from './lower/arithmetic/lower-alu-to-scalar.js';
export type { BitSizeOptions } from './lower/arithmetic/lower-bit-size.js';
export type { GroupOptions } from './lower/groups/size-groups.js';
export type { IoMode } from './lower/io/io-access.js';
export type { IoOptions } from './lower/io/lower-io.js';
export type { ExplicitIoOptions, MemoryMode } from './lower/memory/lower-explicit-io.js';
export type { Binding, ResourceOptions } from './lower/memory/lower-resources.js';
export type { GradientOptions } from './lower/texture/lower-texture-gradients.js';
export { textureSwizzleShape, type TextureSwizzle } from './lower/texture/lower-texture-swizzle.js';
export type { SpecializeOptions } from './lower/variables/specialize.js';
export type { InlineUniformsOptions, Scalars } from './opt/inline-uniforms.js';

// A team's own rules
export { defineAlgebraicPass, type AlgebraicPass, type AlgebraicPassSpec } from './opt/algebraic/define-pass.js';
export type { Predicate } from './opt/algebraic/predicates.js';
export type { RuleList } from './opt/algebraic/rule.js';
