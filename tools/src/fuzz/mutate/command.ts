import { Option, type Command } from 'commander';
import { randomInt } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formats, type Format } from './formats.js';
import { mutant, reduceInput, tryInput } from './trial.js';

interface Flags {
  readonly seed: number;
  readonly count: number;
  readonly seconds?: number;
  readonly format?: readonly string[];
  readonly reduce: boolean;
  readonly out: string;
}

async function fuzzFormat(
  format: Format,
  { seed: first, count, seconds = Infinity, reduce, out }: Flags,
): Promise<void> {
  const samples = format.samples();
  const deadline = performance.now() + 1000 * seconds;
  const seen = new Set<string>();
  let [seed, results, faults] = [first, 0, 0];
  for (; seed < first + count && performance.now() < deadline; seed++) {
    const input = mutant(samples, seed);
    const { compiled, fault } = await tryInput(format, input);
    if (compiled) results++;
    if (fault === undefined) continue;
    faults++;
    if (seen.has(fault)) continue;
    seen.add(fault);
    const file = join(out, `${format.name}-${seed}-${input.name}`);
    console.log(`${file}: ${fault}`);
    mkdirSync(out, { recursive: true });
    writeFileSync(file, (reduce ? await reduceInput(format, input, fault) : input).content);
  }
  console.log(`${format.name}: ${seed - first} inputs from seed ${first}, ${results} compile, ${faults} faults`);
  if (faults > 0) process.exitCode = 1;
}

export function addMutateCommand(program: Command): void {
  program
    .command('mutate')
    .description('compile damaged files, each of which must give a result or a diagnostic')
    .addOption(new Option('--format <names...>', 'only these formats').choices(formats.map(({ name }) => name)))
    .option('--seed <n>', 'the first seed', Number, randomInt(2 ** 30))
    .option('--count <n>', 'how many inputs of each format', Number, 1000)
    .option('--seconds <n>', 'leave each format earlier, after this long', Number)
    .option('--no-reduce', 'save faulty inputs whole')
    .option('--out <folder>', 'where faulty inputs go', '.cache/fuzz')
    .action(async (flags: Flags) => {
      for (const format of formats) if (flags.format?.includes(format.name) ?? true) await fuzzFormat(format, flags);
    });
}
