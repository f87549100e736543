import type { Command } from 'commander';
import { builtInDevices, sharedOptions } from '../arguments.js';
import { loadPlugins } from '../plugins.js';
import type { TestFlags } from '../test/run.js';

export function addTestCommand(program: Command): void {
  program
    .command('test')
    .description('run tests: .shader_test and .amber files, and shaders with a [config] block')
    .argument('<path...>', 'test files, and folders to search for them')
    .option('--device <name>', `${builtInDevices.join(', ')}, or a plug-in's`, 'rdna3')
    .addOption(sharedOptions.targetOptions())
    .addOption(sharedOptions.passes())
    .addOption(sharedOptions.fastMath())
    .addOption(sharedOptions.validate())
    .option('--bisect', 'name the first pass after which each failing test goes wrong on the interpreter')
    .option('--expect <file>', 'a list of known failures; any other failure, or a pass of one, fails the run')
    .addOption(sharedOptions.shard())
    .addOption(sharedOptions.jobs())
    .addOption(sharedOptions.timeout(60))
    .option('--json', 'print the results as JSON')
    .option('--junit <file>', 'also write the results as JUnit XML')
    .option('--png <path>', "save the final framebuffer: one test's as a .png file, or each test's in a folder")
    .addOption(sharedOptions.plugin())
    .action(async (paths: string[], flags: TestFlags, command: Command) => {
      const { urls } = await loadPlugins(command);
      const { runTestCommand } = await import('../test/run.js');
      await runTestCommand(paths, flags, urls, command);
    });
}
