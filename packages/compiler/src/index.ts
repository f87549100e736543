/**
 * Sources in, code and reflection out. `compile()` reads each source with its language's front end, links the stages,
 * runs a checked pipeline (the target's own, or the caller's), and hands the result to the target.
 */
export { cacheKey } from './cache-key.js';
export { compile, passCatalogue } from './compile.js';
export { checkGlsl, preprocess } from './languages/glsl.js';
export { nirTarget } from './nir-target.js';
export type { CompiledNir } from './compiled-text.js';
export type { CompiledProgram, CompileOptions, FinishedPhase, Plugin } from './options.js';
export type { ReadOptions, Source, Specialization, SpecializationInfo } from './options.js';
export type { CompileOptionsFor, OptionsOf, TargetOptionsByName } from './target-options.js';
