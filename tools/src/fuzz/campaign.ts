/** What the commands share: which seeds to try, where findings go, and the counts at the end. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import { randomInt } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface CampaignFlags {
  readonly seed?: number;
  readonly count: number;
  readonly seconds?: number;
  readonly reduce: boolean;
  readonly out: string;
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,10}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

/** Far above the fixed seeds of the suites. */
export const randomSeed = (): number => randomInt(2 ** 24, 2 ** 31);

export function withCampaignFlags(command: Command, defaultCount: number): Command {
  const seconds = new Option('--seconds <n>', 'go on for this long, or up to --count').argParser(wholeNumber);
  return command
    .option('--seed <n>', 'the first seed (default: a random one)', wholeNumber)
    .option('--count <n>', 'how many seeds to try', wholeNumber, defaultCount)
    .addOption(seconds.implies({ count: Infinity }))
    .option('--no-reduce', 'save each reproducer whole')
    .option('--out <folder>', 'where reproducers go', '.cache/fuzz');
}

export function* seedsOf({ seed: first = randomSeed(), count, seconds }: CampaignFlags): Generator<number> {
  const deadline = performance.now() + 1000 * (seconds ?? Infinity);
  console.log(`starting from seed ${first}`);
  for (let seed = first; seed < first + count && performance.now() < deadline; seed++) yield seed;
}

export function saveReproducer({ out }: CampaignFlags, name: string, content: string | Uint8Array): void {
  mkdirSync(out, { recursive: true });
  writeFileSync(join(out, name), content);
  console.log(`  saved as ${join(out, name)}`);
}

/** Counts by row and column, for `console.table`. */
export class Tally<Column extends string> {
  readonly rows: Record<string, Record<Column, number> | undefined> = {};

  constructor(private readonly columns: readonly Column[]) {}

  add(row: string, column: Column): void {
    (this.rows[row] ??= Object.fromEntries(this.columns.map((name) => [name, 0])) as Record<Column, number>)[column]++;
  }
}
