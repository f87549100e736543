/** `npm run bench`: measures Tepui beside its peers in one run, and prints a Markdown table. */
import { program } from 'commander';
import { resolve } from 'node:path';
import { againstBaseline } from './baseline.js';
import { codeQuality } from './code-quality.js';
import { commandThreads, commandTime } from './commands.js';
import { frontEndTime } from './compile-time.js';
import { limits } from './limits.js';
import { loops } from './loops.js';
import type { BenchContext, Row } from './measure.js';
import { memory } from './memory.js';
import { kernelTime, pipelineTime } from './native-time.js';
import { largeMailbox, largeRun, twoThreads } from './review.js';
import { largeShaders, scaling } from './scaling.js';
import { spirvSize } from './spirv-size.js';
import { startUp } from './start-up.js';

const sections: Record<string, (context: BenchContext) => Row[] | Promise<Row[]>> = {
  code: codeQuality,
  loops,
  commands: commandTime,
  pipelines: pipelineTime,
  kernels: kernelTime,
  large: largeShaders,
  baseline: againstBaseline,
  'front-end': frontEndTime,
  'spirv-size': spirvSize,
  'start-up': startUp,
  scaling,
  memory,
  limits,
  mailbox: largeMailbox,
  'command-threads': commandThreads,
  'db-run': largeRun,
  'db-threads': twoThreads,
};

const flags = program
  .argument('[shared]', 'the folder that holds corpus/ and peers/', '../shared')
  .option('--only <sections...>', Object.keys(sections).join(', '))
  .option('--worst <count>', 'how many of the worst programs to list', Number, 1)
  .option('--baseline <folder>', 'another checkout, built, for the sections baseline and loops', (path) =>
    resolve(path),
  )
  .parse()
  .opts<{ only?: string[]; worst: number; baseline?: string }>();
const context = { shared: resolve(String(program.processedArgs[0])), worst: flags.worst, baseline: flags.baseline };

console.log('| Measure | Tepui | Peer | Ratio | With --fast-math |\n|---|--:|--:|--:|--:|');
for (const name of flags.only ?? Object.keys(sections)) {
  if (!Object.hasOwn(sections, name)) program.error(`there is no section '${name}'`);
  for (const { measure, ours, peer = '', ratio, withFastMath = '' } of await sections[name](context)) {
    console.log(`| ${measure} | ${ours} | ${peer} | ${ratio?.toFixed(3) ?? ''} | ${withFastMath} |`);
  }
}
