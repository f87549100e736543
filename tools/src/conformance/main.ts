/** `npm run conformance -- CORPUS`: runs the suites, and holds their results against the lists of known failures. */
import { program } from 'commander';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { readKnownFailures, surprises, updateKnownFailures } from './known-failures.js';
import type { CaseResult, Suite, SuiteContext } from './suite.js';
import * as exported from './suites/index.js';

const flags = program
  .argument('<corpus>', 'the corpus folder')
  .option('--full', 'run every case, not the fixed shard')
  .option('--only <pattern>', 'run the suites whose names match this regular expression')
  .option('--update', 'rewrite the lists of known failures')
  .parse()
  .opts<{ full?: boolean; only?: string; update?: boolean }>();
const corpus = resolve(program.args[0]);
if (!existsSync(corpus)) program.error(`there is no corpus at ${corpus}`);

const suites = Object.values<Suite | readonly Suite[]>(exported)
  .flat()
  .filter(({ name }) => new RegExp(flags.only ?? '').test(name));
if (suites.length === 0) program.error('no suite matches');

const sample: SuiteContext['sample'] = (items, every) => items.filter((_, i) => flags.full === true || i % every === 0);

async function run(suite: Suite): Promise<CaseResult[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'tepui-conformance-'));
  try {
    const results = await suite.run({ corpus, scratch, sample });
    if (results.length === 0) throw new Error(`the suite ${suite.name} found no cases`);
    return results;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

let passed = 0;
let knownFailures = 0;
let unexpected = 0;
for (const suite of suites) {
  const start = performance.now();
  const results = await run(suite);
  if (flags.update) updateKnownFailures(suite.name, results);
  const known = readKnownFailures(suite.name);
  const problems = surprises(results, known);
  const passes = results.filter(({ failure }) => failure === undefined).length;
  for (const problem of problems) console.log(problem);
  console.log(
    `${suite.name}: ${passes} of ${results.length} pass (${((performance.now() - start) / 1000).toFixed(0)} s)`,
  );
  passed += passes;
  knownFailures += results.filter(({ name, failure }) => failure !== undefined && known.has(name)).length;
  unexpected += problems.length;
}
console.log(`conformance: ${passed} cases pass, ${knownFailures} fail as listed, ${unexpected} results are unexpected`);
process.exitCode = unexpected > 0 ? 1 : 0;
