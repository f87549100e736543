import { CompileError } from '@tepui/core';
import type { Command } from 'commander';
import type { CompileFlags } from '../compile/flags.js';
import { loadPlugins } from '../plugins.js';
import { addInputOptions } from './compile.js';

export function addReduceCommand(program: Command): void {
  addInputOptions(program.command('reduce'))
    .description('shrink a program that a pass crashes on or miscompiles, to a small NIR file that names the pass')
    .argument('<file...>', 'the sources, as for compile')
    .option('-o, --output <file>', 'where to write the NIR')
    .action(async (files: string[], flags: CompileFlags) => {
      const [{ reduce }, { readInputs }, { write }] = await Promise.all([
        import('@tepui/debug'),
        import('../compile/inputs.js'),
        import('../compile/outputs.js'),
      ]);
      const reduced = reduce((await readInputs(files, flags, await loadPlugins(flags.plugin))).options);
      if (!reduced) throw CompileError.of('invalid', 'there is nothing to reduce: --verify blames no pass');
      write(flags.output, reduced.text);
      console.error(`'${reduced.pass}' ${reduced.problem}\nreduced to ${reduced.instructions} instructions`);
    });
}
