import type { Command } from 'commander';
import { randomInt } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkSeed } from './compare.js';
import { outsideRoutes } from './outside-routes.js';
import { reduceProgram } from './reduce.js';
import { ownRoutes } from './routes.js';

interface Flags {
  readonly seed?: number;
  readonly count: number;
  readonly seconds?: number;
  readonly outside?: boolean;
  readonly validate?: boolean;
  readonly reduce: boolean;
  readonly out: string;
}

function generate({ seed: first = randomInt(2 ** 30), count, seconds = Infinity, ...flags }: Flags): void {
  const scratch = mkdtempSync(join(tmpdir(), 'tepui-fuzz-'));
  process.on('exit', () => rmSync(scratch, { recursive: true }));
  const routes = [...ownRoutes(flags.validate === true), ...(flags.outside ? outsideRoutes(scratch) : [])];
  const deadline = performance.now() + 1000 * seconds;
  let [seed, failures] = [first, 0];
  console.log(`starting from seed ${first}`);
  for (; seed < first + count && performance.now() < deadline; seed++) {
    const disagreements = checkSeed(seed, routes);
    if (disagreements.length === 0) continue;
    failures++;
    for (const { route, message } of disagreements)
      console.log(`seed ${seed}, ${route.name}: ${message.split('\n')[0]}`);
    if (!flags.reduce) continue;
    const file = join(flags.out, `seed-${seed}.comp`);
    mkdirSync(flags.out, { recursive: true });
    writeFileSync(file, reduceProgram(seed, disagreements[0]));
    console.log(`  reduced to ${file}`);
  }
  console.log(`${seed - first} programs on ${routes.length} routes, ${failures} with a disagreement`);
  if (failures > 0) process.exitCode = 1;
}

export function addGenerateCommand(program: Command): void {
  program
    .command('generate')
    .description('compile generated programs by several routes, and compare their results')
    .option('--seed <n>', 'the first seed (default: a random one)', Number)
    .option('--count <n>', 'how many programs', Number, 1000)
    .option('--seconds <n>', 'stop earlier, after this long', Number)
    .option('--outside', 'add the routes through glslang, spirv-opt and the Vulkan driver')
    .option('--validate', "check the IR and every pass's claims too")
    .option('--no-reduce', 'only report disagreements')
    .option('--out <folder>', 'where reduced programs go', '.cache/fuzz')
    .action(generate);
}
