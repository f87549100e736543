/** What only Tepui's own packages use: mostly the tree, for the passes over GLSL IR. */
export * from './index.js';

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
