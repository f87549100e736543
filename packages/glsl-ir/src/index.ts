/**
 * The GLSL front end. Its folders follow the data:
 *
 *   source/ -> preprocessor/ -> parser/ + checker/ -> link/ -> to-nir/
 *
 * The parser builds no syntax tree. It hands each construct to the checker, which makes the typed tree of `ir/` and
 * folds constants as it goes. What each version, stage and extension has is data, in `language/` and `builtins/`.
 */
export { compileGlsl, compileGlslProgram, preprocessGlsl } from './compile.js';
export { linkGlsl, type GlslLinkOptions, type GlslProgram } from './link/link.js';
export { glslToNir } from './to-nir/index.js';
export { extensionNames } from './language/extensions.js';
export type { GlslOptions, GlslSource, IncludedFile, IncludeResolver, SourceLimits } from './options.js';
export type { GlslGuessOptions } from './guess-api.js';
export type { GlslUnit } from './unit.js';
export type { LinkedShader } from './ir/shader.js';
