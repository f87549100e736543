import { CompileError } from '@tepui/core';
import { availableDevices, findTests, formatJunit, runTests, unexpectedResults } from '@tepui/shader-runner';
import type { Shard, TestResult } from '@tepui/shader-runner';
import { UnsupportedByDevice } from '@tepui/simulator';
import { SingleBar } from 'cli-progress';
import type { Command } from 'commander';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { styleText } from 'node:util';
import { ExitStatus } from '../failure.js';
import { loadPlugins, pluginUrls } from '../plugins.js';

export interface TestFlags {
  readonly device: string;
  readonly plugin?: readonly string[];
  readonly passes?: string;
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

export async function runTestCommand(paths: readonly string[], flags: TestFlags, command: Command): Promise<void> {
  const deviceNames = [...availableDevices(await loadPlugins(flags.plugin)).keys()];
  if (!deviceNames.includes(flags.device)) {
    command.error(`error: unknown device '${flags.device}'; the devices are ${deviceNames.join(', ')}`);
  }
  const knownFailures = flags.expect === undefined ? '' : readFileSync(flags.expect, 'utf8');
  const tests = findTests(paths, flags.shard);
  if (tests.length === 0 && !flags.shard) throw CompileError.of('invalid', `there are no tests in ${paths.join(', ')}`);
  if (flags.png?.endsWith('.png') && tests.length > 1) command.error('error: --png takes a folder for several tests');

  let results = await run(tests, flags);
  if (flags.bisect) results = await (await import('./bisect.js')).withBisection(results, flags);
  const unexpected = unexpectedResults(results, knownFailures);
  process.stdout.write(flags.json ? asJson(results, unexpected) : asText(results, unexpected));
  if (flags.junit !== undefined) writeFileSync(flags.junit, formatJunit(results, flags.device));
  if (unexpected.length > 0) process.exitCode = ExitStatus.fault;
}

async function run(tests: readonly string[], flags: TestFlags): Promise<TestResult[]> {
  const { device, passes, validate, jobs, timeout: timeoutSeconds, png } = flags;
  const plugins = pluginUrls(flags.plugin);
  const pngPath = png === undefined ? undefined : (test: string) => (png.endsWith('.png') ? png : pngIn(png, test));
  const bar = new SingleBar({ format: '{bar} {value}/{total}, {failed} failed', clearOnComplete: true });
  let failed = 0;
  const onResult = ({ status }: TestResult) => bar.increment({ failed: status === 'fail' ? ++failed : failed });
  bar.start(tests.length, 0, { failed });
  try {
    return await runTests(tests, { device, plugins, passes, validate, jobs, timeoutSeconds, pngPath, onResult });
  } catch (error) {
    throw error instanceof UnsupportedByDevice ? CompileError.of('unsupported', error.message) : error;
  } finally {
    bar.stop();
  }
}

/** The test's path goes below the folder, even if it is absolute or leads upwards. */
function pngIn(folder: string, test: string): string {
  return join(folder, ...`${test}.png`.split(/[\\/:]/).filter((name) => name !== '..'));
}

function counts(results: readonly TestResult[]) {
  const count = (status: TestResult['status']) => results.filter((result) => result.status === status).length;
  return { passed: count('pass'), failed: count('fail'), skipped: count('skip') };
}

function asJson(results: readonly TestResult[], unexpected: readonly TestResult[]): string {
  const report = { version: 1, ...counts(results), unexpected: unexpected.map(({ path }) => path), results };
  return `${JSON.stringify(report, null, 2)}\n`;
}

const labels = {
  pass: ['magenta', 'UNEXPECTED PASS'],
  fail: ['red', 'FAIL'],
  skip: ['yellow', 'SKIP'],
} as const;

function asText(results: readonly TestResult[], unexpected: readonly TestResult[]): string {
  const entries = [...results.filter(({ status }) => status === 'skip'), ...unexpected].map(
    ({ status, path, message }) => {
      const [colour, label] = labels[status];
      // A message quotes the test, whose text must not act as terminal control codes.
      const details = `${path}\n${message === undefined ? '' : `${message.replace(/^/gm, '  ')}\n`}`;
      return `${styleText(colour, label, { stream: process.stdout })} ${details.replace(/[^\P{Cc}\t\n]/gu, '\ufffd')}`;
    },
  );
  const { passed, failed, skipped } = counts(results);
  const known = failed - unexpected.filter(({ status }) => status === 'fail').length;
  if (known > 0) entries.push(`${known} of the failures are known\n`);
  return `${entries.join('')}${passed} passed, ${failed} failed, ${skipped} skipped\n`;
}
