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

export { optionShapes as glslOptionShapes } from './check-options.js';
export { qualifierNames } from './language/qualifier-names.js';
export { stageOfFileName } from './source/stage-of-file.js';

export { builtinOverloads } from './builtins/functions/index.js';
export type { BinaryOperator, Expression, ExpressionOf } from './ir/expression.js';
export { treeOf, type GlslShader } from './ir/shader.js';
export type { Statement } from './ir/statement.js';
export { Variable } from './ir/variable.js';
export { isNonUniform } from './ir/non-uniform.js';
export { accessRoot, binaryChain, mapRoots, rewriter, visitExpressions, type Mapper } from './ir/visit.js';
export { defineGlslPass, glslIr } from './pass.js';
