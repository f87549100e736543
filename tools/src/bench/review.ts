import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, symlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { corpusFiles } from '../conformance/suite.js';
import { inNewProcess, timeRow, type BenchContext, type Row } from './measure.js';

function inScratch(work: (folder: string) => Row[]): Row[] {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-bench-'));
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The time and the peak resident size of a whole `tepui` command. */
function commandRow(measure: string, args: readonly string[]): Row {
  const { output, milliseconds } = inNewProcess(`
    import { main } from '@tepui/cli';
    process.exitCode = await main(${JSON.stringify(args)});
    console.log(process.resourceUsage().maxRSS / 1024);`);
  return { measure, ours: `${(milliseconds / 1000).toFixed(1)} s, ${Number(output).toFixed(0)} MB` };
}

/** Reviews Patchwork's sample series, repeated with new message ids until they fill 100 MB. */
export function largeMailbox({ shared }: BenchContext): Row[] {
  const corpus = join(shared, 'corpus');
  const samples = corpusFiles(corpus, 'mail/patchwork/series', /\.mbox$/);
  const texts = samples.map((file) => readFileSync(join(corpus, file), 'latin1'));
  return inScratch((folder) => {
    const mailbox = join(folder, 'large.mbox');
    const file = openSync(mailbox, 'w');
    for (let copy = 0, size = 0; size < 100e6; copy++) {
      const text = texts[copy % texts.length].replace(/<(?=[^<>\s]*\d{5}[^<>\s]*@)/g, `<${copy}.`);
      size += writeSync(file, `${text}\n`, null, 'latin1');
    }
    closeSync(file);
    return [commandRow('tepui review, a 100 MB mbox', ['review', mailbox, '--json', '-o', join(folder, 'report')])];
  });
}

/** Makes a folder of `count` programs, by going round `programs` under new names. */
function linkPrograms(parent: string, programs: readonly string[], count: number): string {
  const folder = join(parent, 'shaders');
  mkdirSync(folder);
  for (let index = 0; index < count; index++) {
    const program = programs[index % programs.length];
    symlinkSync(program, join(folder, `${index}-${basename(program)}`));
  }
  return folder;
}

/** Compiles a hundred small programs of shader-db over and over, under new names. */
export function largeRun({ shared }: BenchContext): Row[] {
  const corpus = resolve(shared, 'corpus');
  const programs = corpusFiles(corpus, 'shader-db', /\.shader_test$/).map((file) => join(corpus, file));
  const small = programs.filter((file) => readFileSync(file).length < 2000).slice(0, 100);
  return [1000, 10_000].flatMap((count) =>
    inScratch((folder) => {
      const shaders = linkPrograms(folder, small, count);
      return [
        commandRow(`tepui db run, ${count} programs`, ['db', 'run', shaders, '-j', '1', '-o', join(folder, 'run')]),
      ];
    }),
  );
}

/** Each thread has to warm up by itself, which takes most of one pass over shader-db. */
const copyCounts = [1, 5];
const rounds = 3;

/** The best wall time of a few runs in turn, and so it needs two idle cores. The ratio is the speed-up. */
export function twoThreads({ shared }: BenchContext): Row[] {
  const corpus = resolve(shared, 'corpus');
  const programs = corpusFiles(corpus, 'shader-db', /\.shader_test$/).map((file) => join(corpus, file));
  return copyCounts.flatMap((copies) =>
    inScratch((folder) => {
      const count = copies * programs.length;
      const shaders = linkPrograms(folder, programs, count);
      const timeOn = (jobs: number) => {
        const args = ['db', 'run', shaders, '-j', `${jobs}`, '-o', join(folder, 'run')];
        return inNewProcess(`
          import { main } from '@tepui/cli';
          process.exitCode = await main(${JSON.stringify(args)});`).milliseconds;
      };
      const runs = Array.from({ length: rounds }, () => [timeOn(1), timeOn(2)]);
      const [one, two] = [0, 1].map((i) => Math.min(...runs.map((run) => run[i])));
      const row = timeRow(`tepui db run, ${count} programs, speed-up of two threads over one`, two, one);
      return [{ ...row, ratio: one / two }];
    }),
  );
}
