import { parseShaderTest, type ShaderTest } from '@tepui/compiler/piglit';
import { checkOptions, CompileError, formatDiagnostic, type OptionShapes } from '@tepui/core';
import { UnsupportedByDevice, type Image } from '@tepui/simulator';
import { runCompileTest } from './compile-test.js';
import type { Context } from './gl/context.js';
import { TestFailure, TestSkip, type TestOutcome } from './outcome.js';
import { createContext, runScript } from './shader-test.js';
import type { Toolchain } from './toolchain.js';

/** A test in one of piglit's formats. */
export interface TestFile {
  /** Its extension tells a `.shader_test` from a shader with a `[config]` block, and gives that shader's stage. */
  readonly name: string;
  readonly text: string;
}

/** What `runTest` returns. */
export interface TestRun extends TestOutcome {
  /** What the probes would read when the test ended, if it got as far as having a framebuffer. */
  readonly framebuffer?: Image;
}

export const isShaderTest = (name: string): boolean => /\.shader_test$/i.test(name);

const toolchainShapes: OptionShapes<Toolchain> = {
  device: 'object',
  'targetOptions?': 'object',
  'passes?': 'any',
  'plugins?': ['object'],
  'fastMath?': 'boolean',
  'validate?': 'boolean',
};

/** Runs one test on this thread, with no time limit. Whatever goes wrong with the test is in the result, not thrown. */
export function runTest({ name, text }: TestFile, toolchain: Toolchain): TestRun {
  checkOptions(toolchain, toolchainShapes);
  let test: ShaderTest | undefined;
  let gl: Context | undefined;
  let outcome: TestOutcome = { status: 'pass' };
  try {
    if (isShaderTest(name)) {
      test = parseShaderTest(text, name);
      gl = createContext(test, toolchain);
      runScript(test, gl);
    } else {
      runCompileTest(name, text, toolchain);
    }
  } catch (error) {
    outcome = outcomeOf(error, test);
  } finally {
    gl?.program.dispose();
  }
  return { ...outcome, framebuffer: gl?.state.readFramebuffer.colors[0] };
}

function outcomeOf(error: unknown, test: ShaderTest | undefined): TestOutcome {
  if (error instanceof TestSkip || error instanceof UnsupportedByDevice)
    return { status: 'skip', message: error.message };
  if (error instanceof TestFailure) return { status: 'fail', message: error.message };
  if (error instanceof CompileError) {
    const errors = error.diagnostics.filter(({ severity }) => severity === 'error');
    const message = errors.map((diagnostic) => formatDiagnostic(test?.locate(diagnostic) ?? diagnostic)).join('\n');
    return { status: errors.some(({ cause }) => cause === 'unsupported') ? 'skip' : 'fail', message };
  }
  return { status: 'fail', message: `internal error: ${error instanceof Error ? String(error.stack) : String(error)}` };
}
