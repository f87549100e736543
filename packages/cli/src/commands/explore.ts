import { stages } from '@tepui/core';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { append, sharedOptions } from '../arguments.js';
import type { ExploreFlags } from '../explore/run.js';
import { addDefine } from './compile.js';

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('Expected a number from 0 to 65535.');
  return Number(text);
}

export function addExploreCommand(program: Command): void {
  program
    .command('explore')
    .description("serve a web page, on loopback, that shows a shader's way through the pipeline")
    .argument('[file...]', 'the sources to open, as for compile; by default an example')
    .option('--target <name>', 'the target to open with', 'rdna3')
    .addOption(new Option('--stage <stage>', "the sources' stage, where their names do not say").choices(stages))
    .option('-D, --define <name[=value]>', 'define a macro', addDefine)
    .option('-I, --include <dir>', 'a folder to search for #include files', append)
    .addOption(sharedOptions.fastMath())
    .addOption(sharedOptions.targetOptions())
    .option('--port <number>', 'the port to listen on; 0 takes any free one', parsePort, 0)
    .addOption(
      new Option('-o, --output <folder>', 'write the page as plain files, and serve nothing').conflicts('port'),
    )
    .action(async (files: string[], flags: ExploreFlags) => {
      const { runExplore } = await import('../explore/run.js');
      await runExplore(files, flags);
    });
}
