import { compile } from '@tepui/compiler';
import { CompileError } from '@tepui/core';
import { geometricMean, sum, type BenchContext, type Row } from './measure.js';
import { samplePipelines, type SamplePipeline } from './pipelines.js';

type Counts = SamplePipeline['aco'];

function countsOf({ sources }: SamplePipeline, fastMath: boolean): (Counts & { spills: number }) | undefined {
  try {
    const { shaders } = compile({ sources, api: 'vulkan', fastMath });
    const each = (name: string) => shaders.map(({ statistics }) => statistics[name]);
    return {
      workInstructions: sum(each('workInstructions')),
      instructions: sum(each('instructions')),
      vgprs: Math.max(...each('vgprs')),
      spills: sum(each('spills')),
    };
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}

/** Our RDNA3 code against ACO's recorded counts. Each ratio is a geometric mean over pipelines. */
export function codeQuality(context: BenchContext): Row[] {
  const fast = rowsFor(context, true).map((row) => ({ ...row, measure: `${row.measure}, with fast math` }));
  return [...rowsFor(context, false), ...fast];
}

function rowsFor({ shared, worst }: BenchContext, fastMath: boolean): Row[] {
  const pipelines = samplePipelines(shared);
  const results = pipelines.flatMap((pipeline) => {
    const ours = countsOf(pipeline, fastMath);
    return ours ? [{ ...pipeline, ours }] : [];
  });
  type Result = (typeof results)[number];
  const compare = (measure: string, count: keyof Counts, chosen: readonly Result[]): Row => ({
    measure,
    ours: String(sum(chosen.map(({ ours }) => ours[count]))),
    peer: String(sum(chosen.map(({ aco }) => aco[count]))),
    ratio: geometricMean(chosen.map(({ ours, aco }) => ours[count] / aco[count])),
  });
  const work = (what: string, chosen: readonly Result[]) =>
    compare(`Work instructions, ${what}`, 'workInstructions', chosen);
  const inLanguage = (wanted: string) => results.filter(({ language }) => language === wanted);
  const singly = results
    .map((result) => work(`worst: ${result.name}`, [result]))
    .sort((a, b) => (b.ratio ?? 0) - (a.ratio ?? 0));
  return [
    { measure: 'Pipelines compiled', ours: String(results.length), peer: String(pipelines.length) },
    work(
      'GLSL compute',
      inLanguage('glsl').filter(({ isCompute }) => isCompute),
    ),
    ...['glsl', 'hlsl', 'slang'].map((language) => work(language, inLanguage(language))),
    ...singly.slice(0, worst),
    compare('All instructions', 'instructions', results),
    compare('Highest VGPR', 'vgprs', results),
    { measure: 'Spills', ours: String(sum(results.map(({ ours }) => ours.spills))), peer: '0' },
  ];
}
