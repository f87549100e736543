import { checkOptions, type OptionShapes } from '@tepui/core';
import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import type { TestOutcome } from '../outcome.js';
import type { TestTask } from '../test.worker.js';
import { compileFor } from '../toolchain.js';
import { openToolchain, type ToolchainOptions } from './open-toolchain.js';

/** How one of the files given to `runTests` ended. */
export interface TestResult extends TestOutcome {
  readonly path: string;
  readonly seconds: number;
}

/** For `runTests`. */
export interface RunTestsOptions extends ToolchainOptions {
  /** How many tests run at once. By default, one for each processor. */
  readonly jobs?: number;
  /** A test that takes longer fails. By default 60. */
  readonly timeoutSeconds?: number;
  /** Adds to each failure's message the first pass after which the test fails on the interpreter. */
  readonly bisect?: boolean;
  /** Where to save a test's framebuffer as a PNG file. */
  readonly pngPath?: (testPath: string) => string;
  readonly onResult?: (result: TestResult) => void;
}

const optionShapes: OptionShapes<RunTestsOptions> = {
  device: 'string',
  'targetOptions?': 'object',
  'plugins?': ['string'],
  'passes?': 'string',
  'fastMath?': 'boolean',
  'validate?': 'boolean',
  'jobs?': 'count',
  'timeoutSeconds?': 'number',
  'bisect?': 'boolean',
  'pngPath?': 'function',
  'onResult?': 'function',
};

/** A bisection runs its test many times, so it may take this many times as long. */
const bisectionFactor = 10;

/**
 * Runs test files on worker threads. One that hangs or crashes its worker fails alone. Results are in the given order.
 * Throws if the device cannot start, or if the pipeline or the target's options are wrong.
 */
export async function runTests(paths: readonly string[], options: RunTestsOptions): Promise<TestResult[]> {
  checkOptions(options, optionShapes);
  const { device, targetOptions, plugins, passes, fastMath, validate, timeoutSeconds = 60 } = options;
  const toolchain: ToolchainOptions = { device, targetOptions, plugins, passes, fastMath, validate };
  await checkToolchain(options);
  const jobs = Math.max(1, Math.min(options.jobs ?? availableParallelism(), paths.length));
  const pool = new Tinypool({
    // Workers run the bundles, even when this thread runs the source.
    filename: new URL('../dist/test.worker.js', import.meta.resolve('@tepui/shader-runner')).href,
    execArgv: [],
    minThreads: jobs,
    maxThreads: jobs,
  });

  const limit = (seconds: number) => AbortSignal.timeout(Math.ceil(seconds * 1000));

  async function run(path: string): Promise<TestOutcome> {
    const task: TestTask = { ...toolchain, path, png: options.pngPath?.(path) };
    const signal = limit(timeoutSeconds);
    try {
      const outcome = (await pool.run(task, { signal })) as TestOutcome;
      if (outcome.status !== 'fail' || !options.bisect) return outcome;
      return { ...outcome, message: `${outcome.message ?? ''}\nbisect: ${await bisect(task)}` };
    } catch (error) {
      return { status: 'fail', message: signal.aborted ? `did not end within ${timeoutSeconds} s` : String(error) };
    }
  }

  async function bisect(task: TestTask): Promise<string> {
    const signal = limit(bisectionFactor * timeoutSeconds);
    return pool.run(task, { name: 'bisectTask', signal }).then(String, (error: unknown) => {
      return signal.aborted ? 'it ran out of time' : String(error);
    });
  }

  // Each job hands the pool one test at a time, so that no time limit runs while its test waits in a queue.
  const results: TestResult[] = [];
  const queue = paths.entries();
  async function work(): Promise<void> {
    for (const [index, path] of queue) {
      const start = performance.now();
      results[index] = { path, ...(await run(path)), seconds: Math.round(performance.now() - start) / 1000 };
      options.onResult?.(results[index]);
    }
  }
  try {
    await Promise.all(Array.from({ length: jobs }, work));
  } finally {
    await pool.destroy();
  }
  return results;
}

/** Tries the options once, up front. A mistake in them would fail every test, and pass those that expect an error. */
async function checkToolchain(options: ToolchainOptions): Promise<void> {
  const toolchain = await openToolchain(options);
  const sources = [{ name: 'empty.vert', text: '#version 110\nvoid main() { gl_Position = vec4(0); }' }];
  try {
    if (options.passes !== undefined || options.targetOptions) compileFor(toolchain, { sources, separable: true });
  } finally {
    toolchain.device.dispose?.();
  }
}
