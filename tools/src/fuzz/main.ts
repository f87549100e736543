/** `npm run fuzz -- COMMAND`: looks for faults with inputs that nobody wrote. */
import { program } from 'commander';
import { addGenerateCommand } from './generate/command.js';
import { addPlantCommand } from './generate/plant-command.js';
import { addMutateCommand } from './mutate/command.js';
import { addSoakCommand } from './soak/command.js';

for (const add of [addGenerateCommand, addPlantCommand, addMutateCommand, addSoakCommand]) add(program);
await program.name('fuzz').parseAsync();
