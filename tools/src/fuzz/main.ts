/** `npm run fuzz -- COMMAND`: looks for faults with inputs that nobody wrote. */
import { program } from 'commander';
import { addGenerateCommand } from './generate/command.js';
import { addPlantCommand } from './generate/planted-bugs.js';

for (const add of [addGenerateCommand, addPlantCommand]) add(program);
await program.name('fuzz').parseAsync();
