import type { Command } from 'commander';
import { parseCount, parsePositive, parseShard } from '../arguments.js';
import { pluginOption } from '../plugins.js';
import type { TestFlags } from '../test/run.js';

export function addTestCommand(program: Command): void {
  program
    .command('test')
    .description('run piglit tests: .shader_test files, and shaders with a [config] block')
    .argument('<path...>', 'test files, and folders to search for them')
    .option('--device <name>', "nir, rdna3, vc4, vulkan, or a plug-in's", 'rdna3')
    .option('--passes <text>', "the pipeline, in place of the target's own, which is called 'default'")
    .option('--validate', "check the IR and every pass's claims as they run")
    .option('--bisect', 'name the first pass after which each failing test goes wrong on the interpreter')
    .option('--expect <file>', 'a list of known failures; any other failure, or a pass of one, fails the run')
    .option('--shard <i/n>', 'run the Ith of N parts of the tests', parseShard)
    .option('--jobs <n>', 'how many tests run at once (default: one for each processor)', parseCount)
    .option('--timeout <seconds>', 'fail a test that takes longer', parsePositive, 60)
    .option('--json', 'print the results as JSON')
    .option('--junit <file>', 'also write the results as JUnit XML')
    .option('--png <path>', "save the final framebuffer: one test's as a .png file, or each test's in a folder")
    .addOption(pluginOption())
    .action(async (paths: string[], flags: TestFlags, command: Command) => {
      const { runTestCommand } = await import('../test/run.js');
      await runTestCommand(paths, flags, command);
    });
}
