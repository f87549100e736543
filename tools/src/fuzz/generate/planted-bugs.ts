/** Shows that generated programs find bugs: each of these is edited into a private build of the compiler. */
import type { Command } from 'commander';
import { build } from 'esbuild';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../../build/packages.js';
import type { checkSeed } from './compare.js';

type Bug = readonly [file: string, right: string, wrong: string];

// prettier-ignore
const bugs: readonly Bug[] = [
  ['opt/algebraic/rules/integer.ts', 'iand(a, isub(b, 1))', 'iand(a, b)'],
  ['opt/algebraic/rules/integer.ts', "'idiv(a:natural, b:natural)", "'idiv(a, b:natural)"],
  ['opt/algebraic/rules/comparison.ts', 'inot(ilt!(a, b)) => ige(a, b)', 'inot(ilt!(a, b)) => ilt(b, a)'],
  ['opt/opt-forward-memory.ts', '(earlier) => !mayAlias(earlier, access)', '() => true'],
  ['opt/opt-peephole-select.ts', '[thenList, elseList].map', '[elseList, thenList].map'],
  ['machine/sequence-moves.ts', 'emitter.swap(to[i], from[i]);', ''],
  ['rdna3/ssa/comparisons.ts', "pairs(['lt', 'gt'], ['le', 'ge'],", "pairs(['lt', 'ge'], ['le', 'gt'],"],
  ['rdna3/select/alu-table.ts', 'ishr: [op.s_ashr_i32', 'ishr: [op.s_lshr_b32'],
  ['rdna3/select/alu-table.ts', 'op.v_min_u32', 'op.v_min_i32'],
  ['rdna3/select/alu-table.ts', 'op.v_rndne_f32', 'op.v_floor_f32'],
];

async function buildWith([file, right, wrong]: Bug, outfile: string): Promise<typeof checkSeed> {
  const edited: string[] = [];
  await build({
    entryPoints: [join(import.meta.dirname, 'compare.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    conditions: ['@tepui/source'],
    plugins: [
      {
        name: 'plant',
        setup: (bundler) =>
          bundler.onLoad({ filter: new RegExp(`/src/${file}$`) }, ({ path }) => {
            const source = readFileSync(path, 'utf8');
            if (source.includes(right)) edited.push(path);
            return { contents: source.replace(right, wrong), loader: 'ts' };
          }),
      },
    ],
  });
  if (edited.length === 0) throw new Error(`${file} no longer says: ${right}`);
  return ((await import(pathToFileURL(outfile).href)) as { checkSeed: typeof checkSeed }).checkSeed;
}

async function plant({ count, only }: { count: number; only: string }): Promise<void> {
  const folder = join(root, '.cache', 'planted-bugs');
  mkdirSync(folder, { recursive: true });
  for (const [index, bug] of bugs.entries()) {
    if (!new RegExp(only).test(bug.join(' '))) continue;
    const check = await buildWith(bug, join(folder, `${index}.mjs`));
    let found: string | undefined;
    for (let seed = 1; seed <= count && found === undefined; seed++) {
      const disagreement = check(seed).at(0);
      if (disagreement) found = `${disagreement.crashed ? 'an exception' : 'a wrong result'} at seed ${seed}`;
    }
    console.log(`${bug[0]}, ${bug[1]}: ${found ?? 'NOT CAUGHT'}`);
    if (found === undefined) process.exitCode = 1;
  }
}

export function addPlantCommand(program: Command): void {
  program
    .command('plant')
    .description('plant known bugs in the compiler, one at a time, and see that generated programs catch each')
    .option('--count <n>', 'how many programs to try on each', Number, 200)
    .option('--only <pattern>', 'only the bugs whose file or text matches this regular expression', '')
    .action(plant);
}
