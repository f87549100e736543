import { CompileError } from '@tepui/core';
import { findTests, runTests, type RunTestsOptions, type TestResult } from '@tepui/shader-runner';
import { UnsupportedByDevice } from '@tepui/simulator';
import type { Command } from 'commander';
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Shard } from '../arguments.js';
import { ExitStatus } from '../failure.js';
import { readText } from '../files.js';
import { withProgress } from '../progress.js';
import { readTargetOptions } from '../target-options.js';
import { checkOutputs, protectInputs } from '../write/guard.js';
import { contentsOf, withScratchFolder } from '../write/scratch.js';
import { write, writeAll, type Output } from '../write/write.js';
import { unexpectedResults } from './expectations.js';
import { formatJson, formatText } from './reports.js';

export interface TestFlags {
  readonly device: string;
  readonly targetOptions?: string;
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
  const { device, passes, fastMath, validate, bisect, jobs, timeout, png, junit } = flags;
  const { shard = { index: 1, count: 1 } } = flags;
  const knownFailures = flags.expect === undefined ? '' : readText(flags.expect);
  const targetOptions = readTargetOptions(flags.targetOptions);
  const found = findTests(paths);
  if (found.length === 0) throw CompileError.of('invalid', `there are no tests in ${paths.join(', ')}`);
  const tests = found.filter((_, at) => at % shard.count === shard.index - 1);
  if (png?.endsWith('.png') && tests.length > 1) command.error('error: --png takes a folder for several tests');
  protectInputs(found);
  const pictures = png === undefined ? [] : tests.map((test) => pngPathOf(png, test));
  checkOutputs([...(junit === undefined ? [] : [junit]), ...pictures], { makesFolders: true });

  const options = { device, targetOptions, plugins, passes, fastMath, validate, bisect, jobs, timeoutSeconds: timeout };
  const runAndSave = async (scratch?: string) => {
    const results = await run(tests, {
      ...options,
      pngPath: scratch === undefined ? undefined : (test) => draftOf(scratch, test),
    });
    const outputs: Output[] = scratch === undefined ? [] : picturesIn(scratch, tests, pictures);
    if (junit !== undefined)
      outputs.push({ file: junit, data: (await import('./junit.js')).formatJunit(results, device) });
    await writeAll(outputs, { makesFolders: true });
    return results;
  };
  const results = await (png === undefined ? runAndSave() : withScratchFolder(runAndSave));
  const unexpected = unexpectedResults(results, knownFailures);
  if (unexpected.length > 0) process.exitCode = ExitStatus.fault;
  await write('-', (flags.json ? formatJson : formatText)(results, unexpected));
}

const draftOf = (scratch: string, test: string) => join(scratch, hash('sha256', test));

/** A test that ends before it has a framebuffer leaves none. */
function picturesIn(scratch: string, tests: readonly string[], files: readonly string[]): Output[] {
  const drafts = tests.map((test) => draftOf(scratch, test));
  return drafts.flatMap((draft, at) => (existsSync(draft) ? [{ file: files[at], data: contentsOf(draft) }] : []));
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
