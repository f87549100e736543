import { CompileError } from '@tepui/core';
import type { RunOptions, Threshold } from '@tepui/shader-db';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { accessSync, constants, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseCount, parsePositive, parseShard } from '../arguments.js';
import { loadPlugins, pluginOption, pluginUrls } from '../plugins.js';

interface RunFlags extends RunOptions {
  readonly output: string;
  readonly plugin?: readonly string[];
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

async function run(paths: string[], { output, plugin, ...flags }: RunFlags): Promise<void> {
  const { formatRun, runShaders } = await import('@tepui/shader-db');
  const { withProgress } = await import('../progress.js');
  if (output !== '-') accessSync(dirname(output), constants.W_OK);
  // A plug-in that cannot be loaded is reported here, and not by every thread.
  await loadPlugins(plugin);
  const options = { ...flags, plugins: pluginUrls(plugin) };
  const records = await withProgress((onProgress) => runShaders(paths, { ...options, onProgress }));
  if (output === '-') process.stdout.write(formatRun(records));
  else writeFileSync(output, formatRun(records));
  const failed = records.filter((record) => 'error' in record).length;
  process.stderr.write(`${records.length - failed} shaders compiled, ${failed} files failed\n`);
}

async function report(before: string, after: string, { format, threshold = [] }: ReportFlags): Promise<void> {
  const { checkThresholds, compareRuns, formatComparison, readRun } = await import('@tepui/shader-db');
  const comparison = compareRuns(await readRun(before), await readRun(after));
  const breaches = checkThresholds(comparison, threshold);
  process.stdout.write(formatComparison(comparison, format));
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
    .option('--target <name>', 'the target', 'rdna3')
    .option('--passes <text>', "the pipeline, in place of the target's own, which is called 'default'")
    .option('--shard <I/N>', 'compile only the Ith of N equal shares', parseShard)
    .option('-j, --jobs <count>', 'worker threads (default: one a core)', parseCount)
    .option('--timeout <seconds>', 'for each file (default: 120)', parsePositive)
    .addOption(pluginOption())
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
