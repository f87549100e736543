import type { Command } from 'commander';
import { saveReproducer, seedsOf, Tally, withCampaignFlags, type CampaignFlags } from '../campaign.js';
import { builtIn, hang } from '../sandbox.js';
import { compareSeeds, isOurFault, verdicts, withCompiler, type Comparison } from './compare.js';
import { sourcesOf } from './program.js';
import { reduceProgram } from './reduce.js';
import { ownRoutes, routes } from './routes.js';

interface Flags extends CampaignFlags {
  readonly outside?: boolean;
  readonly validate?: boolean;
  readonly secondDriver?: string;
  readonly build?: string;
}

async function generate(comparison: Comparison, flags: Flags): Promise<void> {
  const tally = new Tally(verdicts);
  let [programs, faulty] = [0, 0];
  for await (const { program, findings } of compareSeeds(comparison, seedsOf(flags))) {
    programs++;
    const about = [program.traits.api, ...program.traits.features].join(', ');
    for (const finding of findings) {
      const { route, verdict, message = '' } = finding;
      tally.add(route.name, verdict);
      if (isOurFault(finding) || verdict === 'outside')
        console.log(`seed ${program.seed} (${about}), ${route.name}, ${verdict}: ${message.split('\n')[0]}`);
    }
    const fault = findings.find(isOurFault);
    if (!fault) continue;
    faulty++;
    // Each step of reducing a hang would wait for the watchdog.
    const saved = flags.reduce && fault.message !== hang ? await reduceProgram(comparison, program, fault) : program;
    for (const { name, text } of sourcesOf(saved)) saveReproducer(flags, name, text);
  }
  console.table(tally.rows);
  console.log(`${programs} programs, ${faulty} with a fault of ours`);
  if (faulty > 0) process.exitCode = 1;
}

export function addGenerateCommand(program: Command): void {
  withCampaignFlags(program.command('generate'), 1000)
    .description('compile generated programs by several routes, and compare their results')
    .option('--outside', 'add the routes through glslang, spirv-opt and the Vulkan driver')
    .option('--second-driver <manifest>', "a Vulkan driver's ICD file, to ask when the first gives a wrong result")
    .option('--build <folder>', 'test the built packages of another checkout, such as an old release')
    .option('--validate', "check the IR, every pass's claims and the register allocation too")
    .action((flags: Flags) =>
      withCompiler({ bundling: flags.build === undefined ? undefined : builtIn(flags.build) }, (compiler) =>
        generate({ ...flags, compiler, routes: flags.outside ? routes : ownRoutes }, flags),
      ),
    );
}
