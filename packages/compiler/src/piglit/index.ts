/** Reads piglit's `.shader_test` format into sources for `compile()`. `@tepui/shader-runner` runs such tests. */
export { parseShaderTest, type ShaderTest, type ShaderTestSection, type ShaderTestSource } from './shader-test.js';
