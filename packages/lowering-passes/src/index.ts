/**
 * The library of NIR passes, one a file. `lower/` removes what a target cannot take, by topic; `opt/` makes code
 * smaller or faster; and `link/` works across stages. Presets are lists of steps that a target's pipeline starts from.
 * The passes over GLSL IR are the subpath `/glsl`, so that a SPIR-V driver never loads that front end, and the
 * program linker is `/linker`.
 */
export { catalogue } from './catalogue.js';
export * from './passes.js';
export { defineAlgebraicPass, type AlgebraicPass, type AlgebraicPassSpec } from './opt/algebraic/define-pass.js';
export type { Predicate } from './opt/algebraic/predicates.js';
export type { RuleList } from './opt/algebraic/rule.js';
export { ioBlockName, ioMemberType, movingIoMembers } from './shared/io-blocks.js';
export { descriptorArrays, looseUniformBuffer } from './shared/descriptors.js';
export {
  cleanUp,
  lowerAccess,
  optimize,
  optimizeAt,
  optimizeLate,
  prepare,
  prepareForHardware,
  toRegisters,
} from './presets.js';
export { nontrivialRegisters } from './lower/registers/trivialize-registers.js';
