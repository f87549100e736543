import { parseShaderTest, type ShaderTest } from '@tepui/compiler/piglit';
import { checkOptions, CompileError, formatDiagnostic, type OptionShapes } from '@tepui/core';
import { UnsupportedByDevice, type Image } from '@tepui/simulator';
import { isAmberFile, openAmberTest } from './amber/run.js';
import type { Session } from './amber/session.js';
import { runCompileTest } from './compile-test.js';
import type { Context } from './gl/context.js';
import { TestFailure, TestSkip, type TestOutcome } from './outcome.js';
import { createContext, runScript } from './shader-test.js';
import type { Toolchain } from './toolchain.js';

/** A test in one of piglit's formats, or of Amber's. */
export interface TestFile {
  /**
   * Its extension tells a `.shader_test` or an `.amber` file from a shader with a `[config]` block, and gives that
   * shader's stage. The files that an Amber test names are found beside it.
   */
  readonly name: string;
  readonly text: string;
}

/** What `runTest` returns. */
export interface TestRun extends TestOutcome {
  /** What the probes would read when the test ended, if it got as far as having a framebuffer. */
  readonly framebuffer?: Image;
  /** Whether its first row is the top one, as in Vulkan, and not the bottom one. */
  readonly isTopDown?: boolean;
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
  let session: Session | undefined;
  let outcome: TestOutcome = { status: 'pass' };
  try {
    if (isShaderTest(name)) {
      test = parseShaderTest(text, name);
      gl = createContext(test, toolchain);
      runScript(test, gl);
    } else if (isAmberFile(name)) {
      const opened = openAmberTest(name, text, toolchain);
      session = opened.session;
      opened.run();
    } else {
      runCompileTest(name, text, toolchain);
    }
  } catch (error) {
    outcome = outcomeOf(error, test);
  } finally {
    gl?.program.dispose();
    session?.dispose();
  }
  if (session) return { ...outcome, framebuffer: session.picture, isTopDown: true };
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
