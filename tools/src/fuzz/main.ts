/** `npm run fuzz -- COMMAND`: looks for faults with inputs that nobody wrote. */
import { program } from 'commander';
import { addGenerateCommand } from './generate/command.js';
import { addPlantCommand } from './generate/planted-bugs.js';
import { addMutateCommand } from './mutate/command.js';

for (const add of [addGenerateCommand, addPlantCommand, addMutateCommand]) add(program);
await program.name('fuzz').parseAsync();
