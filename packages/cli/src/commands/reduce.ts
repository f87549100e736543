import { CompileError } from '@tepui/core';
import type { Command } from 'commander';
import type { CompileFlags } from '../compile/flags.js';
import { readInputs } from '../compile/inputs.js';
import { loadPlugins } from '../plugins.js';
import { tell } from '../standard-streams.js';
import { checkOutputs } from '../write/guard.js';
import { write } from '../write/write.js';
import { addInputOptions } from './compile.js';

export function addReduceCommand(program: Command): void {
  addInputOptions(program.command('reduce'))
    .description('shrink a program that a pass crashes on or miscompiles, to a small NIR file that names the pass')
    .argument('<file...>', 'the sources, as for compile')
    .option('-o, --output <file>', 'where to write the NIR')
    .action(reduceFiles);
}

async function reduceFiles(files: string[], flags: CompileFlags, command: Command): Promise<void> {
  const { plugins } = await loadPlugins(command);
  const { reduce } = await import('@tepui/debug');
  const { options } = await readInputs(files, flags, plugins);
  checkOutputs([flags.output ?? '-']);
  const reduced = reduce(options);
  if (!reduced) throw CompileError.of('invalid', 'there is nothing to reduce: --verify blames no pass');
  await write(flags.output, reduced.text);
  tell(`'${reduced.pass}' ${reduced.problem}\nreduced to ${reduced.instructions} instructions\n`);
}
