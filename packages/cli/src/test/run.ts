import { CompileError } from '@tepui/core';
import { findTests, runTests, type RunTestsOptions, type TestResult } from '@tepui/shader-runner';
import { UnsupportedByDevice } from '@tepui/simulator';
import type { Command } from 'commander';
import { join } from 'node:path';
import type { Shard } from '../arguments.js';
import { ExitStatus } from '../failure.js';
import { checkWritable, readText, write } from '../files.js';
import { withProgress } from '../progress.js';
import { unexpectedResults } from './expectations.js';
import { formatJson, formatText } from './reports.js';

export interface TestFlags {
  readonly device: string;
  readonly plugin?: readonly string[];
  readonly passes?: string;
  readonly fastMath?: boolean;
  readonly validate?: boolean;
  readonly bisect?: boolean;
  readonly expect?: string;
  readonly shard?: Shard;
  readonly jobs?: number;
  readonly timeout: number;
  readonly json?: boolean;
  readonly junit?: string;
  readonly png?: string;
}

export async function runTestCommand(
  paths: readonly string[],
  flags: TestFlags,
  plugins: readonly string[],
  command: Command,
): Promise<void> {
  const { device, passes, validate, bisect, jobs, timeout, png, junit, shard = { index: 1, count: 1 } } = flags;
  const knownFailures = flags.expect === undefined ? '' : readText(flags.expect);
  const found = findTests(paths);
  if (found.length === 0) throw CompileError.of('invalid', `there are no tests in ${paths.join(', ')}`);
  const tests = found.filter((_, at) => at % shard.count === shard.index - 1);
  if (png?.endsWith('.png') && tests.length > 1) command.error('error: --png takes a folder for several tests');
  if (junit !== undefined) checkWritable(junit);

  const pngPath = png === undefined ? undefined : (test: string) => pngPathOf(png, test);
  const results = await run(tests, {
    device,
    plugins,
    passes,
    fastMath: flags.fastMath,
    validate,
    bisect,
    jobs,
    timeoutSeconds: timeout,
    pngPath,
  });
  const unexpected = unexpectedResults(results, knownFailures);
  if (unexpected.length > 0) process.exitCode = ExitStatus.fault;
  if (junit !== undefined) write(junit, (await import('./junit.js')).formatJunit(results, device));
  process.stdout.write((flags.json ? formatJson : formatText)(results, unexpected));
}

async function run(tests: readonly string[], options: RunTestsOptions): Promise<TestResult[]> {
  let done = 0;
  let failed = 0;
  try {
    return await withProgress((report) => {
      const onResult = ({ status }: TestResult) => {
        if (status === 'fail') failed++;
        report(++done, tests.length, `, ${failed} failed`);
      };
      return runTests(tests, { ...options, onResult });
    });
  } catch (error) {
    throw error instanceof UnsupportedByDevice ? CompileError.of('unsupported', error.message) : error;
  }
}

/** In a folder, the test's path goes below it, even if it is absolute or leads upwards. */
function pngPathOf(fileOrFolder: string, test: string): string {
  if (fileOrFolder.endsWith('.png')) return fileOrFolder;
  return join(fileOrFolder, ...`${test}.png`.split(/[\\/:]/).filter((name) => name !== '..'));
}
