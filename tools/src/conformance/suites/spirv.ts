/** SPIR-V in and out, against SPIRV-Tools. */
import { compile, type CompileOptions } from '@tepui/compiler';
import { parseShaderTest } from '@tepui/compiler/piglit';
import { specialize } from '@tepui/lowering-passes';
import { printShader, validateShader, type Shader } from '@tepui/nir';
import { Interpreter } from '@tepui/nir/interpreter';
import { type SpirvEnv } from '@tepui/spirv-backend';
import { spirvToNir } from '@tepui/spirv-frontend';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { opcodeShaders } from '../spirv/opcodes.js';
import { attempt, corpusFiles, spirvTool, type Suite } from '../suite.js';

function runTool(name: string, flags: readonly string[], input: Uint8Array): Uint8Array {
  return execFileSync(spirvTool(name), [...flags, '-'], { input, stdio: 'pipe', maxBuffer: 1 << 28 });
}

function suite(
  name: string,
  [folder, pattern, every]: readonly [folder: string, pattern: RegExp, every: number],
  check: (bytes: Buffer, file: string) => unknown,
): Suite {
  return {
    name,
    run: ({ corpus, sample }) =>
      sample(corpusFiles(corpus, folder, pattern), every).map((file) =>
        attempt(file, () => void check(readFileSync(join(corpus, file)), file)),
      ),
  };
}

/** `spirv-val` accepts what we write, with and without optimisation, and we read it back. */
function checkOutput(options: CompileOptions, env: SpirvEnv = 'vulkan1.1', debugInfo = false): Uint8Array[] {
  const shaders = [true, false].flatMap(
    (optimize) => compile({ ...options, target: 'spirv', targetOptions: { env, debugInfo }, optimize }).shaders,
  );
  return shaders.map(({ code }) => {
    runTool('spirv-val', ['--target-env', env], code);
    validateShader(spirvToNir(code));
    return code;
  });
}

/** What a compute shader leaves in a buffer that starts with arbitrary bytes, small enough to be finite as floats. */
function outcome(shader: Shader): string {
  const bytes = Uint8Array.from(
    { length: 4096 },
    (_, i) => (Math.imul(i + 1, 0x9e3779b1) >>> 24) & (i & 1 ? 0xb7 : 0xff),
  );
  const context = { isLegal: () => true };
  specialize().run([shader], context);
  new Interpreter(shader, { buffer: () => bytes }).dispatch([1, 1, 1]);
  return bytes.join();
}

/** Each of `modules` does what `reference` does, on the interpreter. */
function checkBehaviour(reference: Shader, modules: readonly Uint8Array[]): void {
  const expected = outcome(reference);
  const index = modules.findIndex((module) => outcome(spirvToNir(module)) !== expected);
  if (index >= 0) throw new Error(`module ${index + 1} of ${modules.length} computes something else`);
}

const opcodes: Suite = {
  name: 'spirv-opcodes',
  run: () =>
    opcodeShaders().map(({ name, create }) =>
      attempt(name, () => checkBehaviour(create(), checkOutput({ sources: [{ name, text: printShader(create()) }] }))),
    ),
};

/** What the corpus lacks, through our GLSL front end and through glslang. */
const features: Suite = {
  name: 'spirv-features',
  run: ({ scratch }) => {
    const folder = join(import.meta.dirname, '../spirv/fixtures');
    return readdirSync(folder).map((name) =>
      attempt(name, () => {
        const [source, output] = [join(folder, name), join(scratch, 'glslang.spv')];
        execFileSync('glslangValidator', ['--target-env', 'vulkan1.1', '-o', output, source]);
        const theirs = readFileSync(output);
        const optimized = runTool('spirv-opt', ['-O', '-o', '-'], theirs);
        const inputs = [readFileSync(source), theirs, optimized];
        const ours = inputs.flatMap((bytes) =>
          checkOutput({ sources: [{ name, bytes }], api: 'vulkan', separable: true }),
        );
        if (name.endsWith('.comp')) checkBehaviour(spirvToNir(theirs), [optimized, ...ours]);
      }),
    );
  },
};

/** Vendors' extensions, whose instructions mostly pass through. What we write must come through once more. */
const extensions: Suite = {
  name: 'spirv-extensions',
  run: () => {
    const folder = join(import.meta.dirname, '../spirv/extensions');
    return readdirSync(folder).map((name) =>
      attempt(name, () => {
        const [bytes] = checkOutput(
          { sources: [{ name, bytes: readFileSync(join(folder, name)) }], api: 'vulkan' },
          'vulkan1.2',
        );
        checkOutput({ sources: [{ name: 'ours.spv', bytes }] }, 'vulkan1.2');
      }),
    );
  },
};

/** Each of our task, mesh and ray shaders, from its source and from glslc's module. */
const rayStages: Suite = {
  name: 'spirv-ray-stages',
  run: () => {
    const folder = join(import.meta.dirname, '../spirv/ray-fixtures');
    const env = 'vulkan1.3';
    return readdirSync(folder).map((name) =>
      attempt(name, () => {
        const file = join(folder, name);
        // Debian's glslc is older than some of the extensions.
        const isKnown = !/position_fetch|GL_NV_/.test(readFileSync(file, 'utf8'));
        const theirs = isKnown ? [execFileSync('glslc', [`--target-env=${env}`, '-o', '-', file])] : [];
        for (const bytes of [readFileSync(file), ...theirs]) checkOutput({ sources: [{ name, bytes }] }, env);
      }),
    );
  },
};

const modules = /\.spv$/;

export const spirvSuites: readonly Suite[] = [
  opcodes,
  features,
  rayStages,
  extensions,
  suite('spirv-in', ['vulkan-samples', modules, 1], (bytes, file) => validateShader(spirvToNir(bytes, { file }))),
  suite('spirv-in-optimized', ['vulkan-samples', modules, 4], (bytes, file) => {
    // Two of the modules declare too low a version.
    const optimized = runTool('spirv-opt', ['--skip-validation', '-O', '-o', '-'], bytes);
    validateShader(spirvToNir(optimized, { file }));
  }),
  suite('spirv-out-samples', ['vulkan-samples', /\.(spv|vert|tesc|tese|geom|frag|comp)$/, 5], (bytes, name) =>
    checkOutput({ sources: [{ name, bytes }], api: 'vulkan', separable: true }),
  ),
  suite('spirv-out-versions', ['vulkan-samples', /\.(vert|tesc|tese|geom|frag|comp)$/, 12], (bytes, name) => {
    // Of these samples, only those with subgroup operations need more than Vulkan 1.0.
    const oldest = bytes.includes('GL_KHR_shader_subgroup') ? 'vulkan1.1' : 'vulkan1.0';
    for (const env of [oldest, 'vulkan1.4'] as const)
      checkOutput({ sources: [{ name, bytes }], api: 'vulkan' }, env, true);
  }),
  suite('spirv-out-shader-db', ['shader-db', /\.shader_test$/, 12], (bytes, name) => {
    const { sources, separable } = parseShaderTest(bytes.toString(), name);
    checkOutput({ sources, separable });
  }),
];
