/** SPIR-V in and out, against SPIRV-Tools. */
import { compile, parseShaderTest, type CompileOptions } from '@tepui/compiler';
import { validateShader } from '@tepui/nir';
import { spirvToNir } from '@tepui/spirv-frontend';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, corpusFiles, spirvTool, type Suite } from '../suite.js';

function runTool(name: string, flags: readonly string[], input: Uint8Array): Uint8Array {
  return execFileSync(spirvTool(name), [...flags, '-'], { input, stdio: 'pipe', maxBuffer: 1 << 28 });
}

function suite(
  name: string,
  [folder, pattern, every]: readonly [folder: string, pattern: RegExp, every: number],
  check: (bytes: Buffer, file: string) => void,
): Suite {
  return {
    name,
    run: ({ corpus, sample }) =>
      sample(corpusFiles(corpus, folder, pattern), every).map((file) =>
        attempt(file, () => check(readFileSync(join(corpus, file)), file)),
      ),
  };
}

/** `spirv-val` accepts what we write, with and without optimisation, and we read it back. */
function checkOutput(options: CompileOptions): void {
  for (const optimize of [true, false]) {
    for (const { code } of compile({ ...options, target: 'spirv', optimize }).shaders) {
      runTool('spirv-val', ['--target-env', 'vulkan1.1'], code);
      validateShader(spirvToNir(code));
    }
  }
}

const modules = /\.spv$/;

export const spirvSuites: readonly Suite[] = [
  suite('spirv-in', ['vulkan-samples', modules, 1], (bytes, file) => validateShader(spirvToNir(bytes, { file }))),
  suite('spirv-in-optimized', ['vulkan-samples', modules, 4], (bytes, file) => {
    // Two of the modules declare too low a version.
    const optimized = runTool('spirv-opt', ['--skip-validation', '-O', '-o', '-'], bytes);
    validateShader(spirvToNir(optimized, { file }));
  }),
  suite('spirv-out-samples', ['vulkan-samples', /\.(spv|vert|tesc|tese|geom|frag|comp)$/, 5], (bytes, name) =>
    checkOutput({ sources: [{ name, bytes }], api: 'vulkan', separable: true }),
  ),
  suite('spirv-out-shader-db', ['shader-db', /\.shader_test$/, 12], (bytes, name) => {
    const { sources, separable } = parseShaderTest(bytes.toString(), name);
    checkOutput({ sources, separable });
  }),
];
