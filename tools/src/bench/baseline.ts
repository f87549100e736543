/** This checkout against another, such as the last release: `npm run bench -- --only baseline --baseline FOLDER`. */
import { compile } from '@tepui/compiler';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cpuMilliseconds, sum, timeRow, type BenchContext, type Row } from './measure.js';
import { samplePipelines } from './pipelines.js';
import { median } from './turns.js';

type Compile = typeof compile;

/** V8 needs about thirty rounds to reach its best. */
const warmUpRounds = 30;
const measuredRounds = 31;

export async function baselineCompiler(folder: string): Promise<Compile> {
  const entry = pathToFileURL(join(folder, 'packages/compiler/dist/index.js'));
  return ((await import(entry.href)) as { compile: Compile }).compile;
}

export async function againstBaseline({ shared, baseline }: BenchContext): Promise<Row[]> {
  if (!baseline) return [];
  const compilers = [compile, await baselineCompiler(baseline)];
  const programs = samplePipelines(shared).flatMap(({ language, sources }) => (language === 'glsl' ? [sources] : []));

  // In turns, so that a busy spell of the machine slows both.
  const rounds = Array.from({ length: warmUpRounds + measuredRounds }, () =>
    compilers.map((each) =>
      cpuMilliseconds(() => {
        for (const sources of programs) each({ sources, api: 'vulkan' });
      }),
    ),
  ).slice(warmUpRounds);
  const [ours, theirs] = compilers.map((_, which) => median(rounds.map((times) => times[which])));

  const [ourRuns, theirRuns] = compilers.map((each) => {
    let runs = 0;
    const aroundPass = (_pass: unknown, _shaders: unknown, run: () => boolean) => (runs++, run());
    const shaders = sum(programs.map((sources) => each({ sources, api: 'vulkan', aroundPass }).shaders.length));
    return runs / shaders;
  });
  return [
    timeRow(`GLSL to RDNA3, ${programs.length} pipelines, the median warm round, against the baseline`, ours, theirs),
    {
      measure: 'Pass runs for each shader',
      ours: ourRuns.toFixed(1),
      peer: theirRuns.toFixed(1),
      ratio: ourRuns / theirRuns,
    },
  ];
}
