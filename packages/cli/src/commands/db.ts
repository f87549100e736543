import { CompileError } from '@tepui/core';
import type { RunOptions, Threshold } from '@tepui/shader-db';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { sharedOptions } from '../arguments.js';
import { displayName, readText } from '../files.js';
import { loadPlugins } from '../plugins.js';
import { tell } from '../standard-streams.js';
import { readTargetOptions } from '../target-options.js';
import { checkOutputs, protectInputs } from '../write/guard.js';
import { write } from '../write/write.js';

interface RunFlags extends Pick<RunOptions, 'target' | 'passes' | 'fastMath' | 'shard' | 'jobs'> {
  readonly output: string;
  readonly targetOptions?: string;
  readonly plugin?: readonly string[];
  readonly timeout: number;
}

interface ReportFlags {
  readonly format: 'text' | 'markdown' | 'json';
  readonly threshold?: readonly Threshold[];
}

function addThreshold(text: string, earlier: readonly Threshold[] = []): Threshold[] {
  const found = /^(?:([\w-]+)=)?(\d*\.?\d+)%?$/.exec(text);
  if (!found) throw new InvalidArgumentError('Expected PERCENT or STATISTIC=PERCENT.');
  return [...earlier, { statistic: found.at(1), percent: Number(found[2]) }];
}

async function run(paths: string[], { output, timeout, plugin, ...flags }: RunFlags, command: Command): Promise<void> {
  const { formatRun, runShaders } = await import('@tepui/shader-db');
  const { withProgress } = await import('../progress.js');
  const { urls } = await loadPlugins(command);
  const targetOptions = readTargetOptions(flags.targetOptions);
  checkOutputs([output]);
  (await import('../tune-jit.js')).tuneJitForWorkers();
  const options = { ...flags, targetOptions, timeoutSeconds: timeout, plugins: urls, onInputs: protectInputs };
  const records = await withProgress((onProgress) => runShaders(paths, { ...options, onProgress }));
  await write(output, formatRun(records));
  const failed = records.filter((record) => 'error' in record).length;
  tell(`shaders compiled: ${records.length - failed}, files that failed: ${failed}\n`);
}

async function report(before: string, after: string, { format, threshold = [] }: ReportFlags): Promise<void> {
  const { checkThresholds, compareRuns, formatComparison, parseRun } = await import('@tepui/shader-db');
  const read = (file: string) => parseRun(readText(file), displayName(file));
  const comparison = compareRuns(read(before), read(after));
  const breaches = checkThresholds(comparison, threshold);
  await write('-', formatComparison(comparison, format));
  if (breaches.length > 0) {
    throw new CompileError(breaches.map((message) => ({ severity: 'error', cause: 'limit', message })));
  }
}

export function addDbCommand(program: Command): void {
  const db = program.command('db').description('gather statistics over many shaders, and compare two runs');
  db.command('run')
    .description('compile every shader, and write a line of JSON for each')
    .argument('<path...>', 'shader files, and folders of them')
    .requiredOption('-o, --output <file>', 'where to write the run; - is standard output')
    .addOption(sharedOptions.target())
    .addOption(sharedOptions.targetOptions())
    .addOption(sharedOptions.passes())
    .addOption(sharedOptions.fastMath())
    .addOption(sharedOptions.shard())
    .addOption(sharedOptions.jobs())
    .addOption(sharedOptions.timeout(120))
    .addOption(sharedOptions.plugin())
    .action(run);
  db.command('report')
    .description('compare two runs')
    .argument('<before>', 'the run without the change')
    .argument('<after>', 'the run with it')
    .addOption(new Option('--format <form>', 'how to print it').choices(['text', 'markdown', 'json']).default('text'))
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .option('--threshold <[statistic=]percent>', 'fail if a total is worse by more, or a shader is lost', addThreshold)
    .action(report);
}
