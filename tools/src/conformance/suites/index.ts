/** Every suite, and nothing else. Each export is a suite or a list of them. */
export { llvmKernels } from './llvm-kernels.js';
export { llvmTables } from './llvm-tables.js';
export { reviewMail } from './review-mail.js';
export { reviewSandbox } from './review-sandbox.js';
export { glslToNirSuites } from './glsl-to-nir.js';
export { spirvSuites } from './spirv.js';
export { acoAbi } from './aco-abi.js';
export { llvmAssembly } from './llvm-assembly.js';
export { piglit } from './piglit.js';
export { exampleSuite } from './examples.js';
export { pipelineSuites } from './pipelines.js';
export { generatedPrograms } from './generated-programs.js';
export { mutatedInputs } from './mutated-inputs.js';
export { longLivedProcess } from './long-lived-process.js';
export { vc4ShaderDb } from './vc4-shader-db.js';
export { mesaFixtures } from './mesa-fixtures.js';
export { browserBundle } from './browser-bundle.js';
