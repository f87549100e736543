import type { Command } from 'commander';
import { randomSeed, wholeNumber } from '../campaign.js';
import { soak, type SoakOptions } from './soak.js';

async function report(options: SoakOptions): Promise<void> {
  console.log(`starting from seed ${options.seed}`);
  const { failures, heldMegabytes, problems } = await soak(options);
  for (const problem of problems) console.log(problem);
  console.log(`MB held after each tenth: ${heldMegabytes.map((size) => size.toFixed(1)).join(', ')}`);
  console.log(
    `${options.count} compilations, ${failures} refused, ${options.fresh} repeated afresh, ${problems.length} problems`,
  );
  if (problems.length > 0) process.exitCode = 1;
}

export function addSoakCommand(program: Command): void {
  program
    .command('soak')
    .description('compile many shaders in one process, whose memory must stay flat and whose output must not drift')
    .option('--seed <n>', 'the first seed; a random one by default', wholeNumber, randomSeed())
    .option('--count <n>', 'how many compilations', wholeNumber, 20_000)
    .option('--fresh <n>', 'how many of them to repeat, each in a new process', wholeNumber, 100)
    .action(report);
}
