import type { Command } from 'commander';
import { randomSeed, saveReproducer, seedsOf, withCampaignFlags, type CampaignFlags } from '../campaign.js';
import { compare, compareSeeds, isOurFault, withCompiler, type Compiler } from './compare.js';
import { bugs, buildWith } from './planted-bugs.js';
import { sourcesOf } from './program.js';
import { reduceProgram } from './reduce.js';
import { ownRoutes } from './routes.js';

interface Flags extends CampaignFlags {
  readonly only: string;
}

/** A program counts only if it fails with the bug, and passes without it. */
async function hunt(planted: Compiler, clean: Compiler, flags: Flags, label: string): Promise<boolean> {
  const comparison = { compiler: planted, routes: ownRoutes };
  let tried = 0;
  for await (const { program, findings } of compareSeeds(comparison, seedsOf(flags))) {
    tried++;
    const fault = findings.find(isOurFault);
    if (!fault || (await compare({ compiler: clean, routes: ownRoutes }, program)).some(isOurFault)) continue;
    console.log(`  caught by program ${tried}: ${fault.route.name}, ${fault.verdict}`);
    const saved = flags.reduce ? await reduceProgram(comparison, program, fault) : program;
    for (const { name, text } of sourcesOf(saved)) saveReproducer(flags, `${label}-${name}`, text);
    return true;
  }
  console.log(`  NOT CAUGHT by ${tried} programs`);
  return false;
}

async function plant(clean: Compiler, { seed = randomSeed(), ...rest }: Flags): Promise<void> {
  const flags = { ...rest, seed };
  const chosen = [...bugs.entries()].filter(([, bug]) => new RegExp(flags.only).test(bug.join(' ')));
  let caught = 0;
  for (const [index, bug] of chosen) {
    console.log(`bug ${index + 1}: ${bug[0]}, "${bug[1]}" made "${bug[2]}"`);
    const run = (planted: Compiler) => hunt(planted, clean, flags, `bug-${index + 1}`);
    if (await withCompiler({ bundling: buildWith(bug) }, run)) caught++;
  }
  console.log(`${caught} of ${chosen.length} planted bugs caught`);
  if (caught < chosen.length) process.exitCode = 1;
}

export function addPlantCommand(program: Command): void {
  withCampaignFlags(program.command('plant'), 3000)
    .description('plant known bugs in the compiler, one at a time, and see that generated programs catch each')
    .option('--only <pattern>', 'only the bugs whose file or text matches this regular expression', '')
    .action((flags: Flags) => withCompiler({}, (clean) => plant(clean, flags)));
}
