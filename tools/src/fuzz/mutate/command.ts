import { Option, type Command } from 'commander';
import { join } from 'node:path';
import { saveReproducer, seedsOf, Tally, withCampaignFlags, type CampaignFlags } from '../campaign.js';
import { Sandbox } from '../sandbox.js';
import { formats, mutator } from './formats.js';
import type { Input } from './inputs.js';
import { reduceInput } from './reduce.js';
import type * as tasks from './tasks.js';

interface Flags extends CampaignFlags {
  readonly format?: readonly string[];
  readonly samples?: string;
}

type Readers = Sandbox<typeof tasks>;

export function withReaders<T>(work: (readers: Readers) => Promise<T>): Promise<T> {
  return Sandbox.with(join(import.meta.dirname, 'tasks.ts'), {}, work);
}

const columns = { done: 'result', refused: 'diagnostic', fault: 'fault' } as const;

async function mutate(readers: Readers, flags: Flags): Promise<void> {
  const chosen = formats.filter(({ name }) => flags.format?.includes(name) ?? true);
  const mutantOf = mutator(chosen, flags.samples);
  const tally = new Tally(Object.values(columns));
  const seen = new Set<string>();
  let [inputs, faults] = [0, 0];
  for (const seed of seedsOf(flags)) {
    const job = mutantOf(seed);
    const outcome = await readers.call('read', job);
    inputs++;
    tally.add(job.format, columns[outcome.kind]);
    if (outcome.kind !== 'fault') continue;
    faults++;
    // A fault with a place is saved once. One without, such as a hang, is saved each time, and is too slow to reduce.
    const { message } = outcome;
    const hasPlace = message.includes(' at ');
    const key = hasPlace ? message.slice(message.lastIndexOf(' at ')) : String(seed);
    if (seen.has(key)) continue;
    seen.add(key);
    console.log(`seed ${seed}, ${job.format}, for ${job.target}: ${message}`);
    const stillFails = async (input: Input) => {
      const again = await readers.call('read', { ...job, input });
      return again.kind === 'fault' && again.message.endsWith(key);
    };
    const { name, content } = flags.reduce && hasPlace ? await reduceInput(job.input, stillFails) : job.input;
    saveReproducer(flags, `${job.format}-${seed}-${name}`, content);
  }
  console.table(tally.rows);
  console.log(`${inputs} inputs, ${faults} with a fault of ours`);
  if (faults > 0) process.exitCode = 1;
}

export function addMutateCommand(program: Command): void {
  withCampaignFlags(program.command('mutate'), 10_000)
    .description('read damaged files, each of which must give a result or a diagnostic')
    .addOption(new Option('--format <names...>', 'only these formats').choices(formats.map(({ name }) => name)))
    .option('--samples <folder>', 'also start from the small shaders, modules and mail below this folder')
    .action((flags: Flags) => withReaders((readers) => mutate(readers, flags)));
}
