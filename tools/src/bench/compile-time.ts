import { compile, type CompileOptions, type Source } from '@tepui/compiler';
import { join } from 'node:path';
import { corpusFiles } from '../conformance/suite.js';
import { inNewProcess, sum, timeRow, warmMilliseconds, type BenchContext, type Row } from './measure.js';
import { glslangTimes, radvTime } from './peers.js';
import { readSource, samplePipelines, type SamplePipeline } from './pipelines.js';

function timeOf(programs: readonly (readonly Source[])[], options: Partial<CompileOptions>): number {
  return warmMilliseconds(() => {
    for (const sources of programs) compile({ sources, api: 'vulkan', ...options });
  });
}

/** What glslang and RADV take for each pipeline, or NaN if either fails. */
function peerTimes(pipelines: readonly SamplePipeline[]): number[] {
  const glslang = glslangTimes([...new Set(pipelines.flatMap(({ sources }) => sources.map(({ name }) => name)))]);
  return pipelines.map(
    ({ sources, modules }) => sum(sources.map(({ name }) => glslang.get(name) ?? NaN)) + (radvTime(modules) ?? NaN),
  );
}

/** GLSL to RDNA3, on the pipelines that both peers can compile. */
export function backEndTime({ shared }: BenchContext): Row[] {
  const glsl = samplePipelines(shared).filter(({ language }) => language === 'glsl');
  const before = peerTimes(glsl);
  const all = glsl.map((pipeline, i) => ({ ...pipeline, peer: before[i] })).filter(({ peer }) => !Number.isNaN(peer));
  if (all.length === 0) throw new Error('the peers compiled nothing: is mesa-vulkan-drivers installed?');

  const rowOf = (what: string, chosen: typeof all) => {
    const ours = timeOf(
      chosen.map(({ sources }) => sources),
      {},
    );
    // Before and after ours, so that one busy spell of the machine cannot flatter us.
    const peer = Math.min(sum(chosen.map(({ peer }) => peer)), sum(peerTimes(chosen)));
    return { milliseconds: ours, ...timeRow(`GLSL to RDNA3, ${chosen.length} ${what}, warm`, ours, peer) };
  };
  const whole = rowOf('pipelines', all);
  const { output } = inNewProcess(`
    import { compile } from '@tepui/compiler';
    const programs = ${JSON.stringify(all.map(({ sources }) => sources))};
    const start = process.cpuUsage();
    for (const sources of programs) compile({ sources, api: 'vulkan' });
    const { user, system } = process.cpuUsage(start);
    console.log((user + system) / 1000);`);
  return [
    whole,
    rowOf(
      'compute shaders',
      all.filter(({ isCompute }) => isCompute),
    ),
    timeRow('The first pass in a new process, against our warm time', Number(output), whole.milliseconds),
  ];
}

/** The GLSL files of the Vulkan samples that glslang accepts, with its time for each. */
export function glslSamples(shared: string): Map<string, number> {
  const corpus = join(shared, 'corpus');
  const files = corpusFiles(corpus, 'vulkan-samples/glsl', /\.(vert|tesc|tese|geom|frag|comp)$/);
  return glslangTimes(files.map((file) => join(corpus, file)));
}

export function frontEndTime({ shared }: BenchContext): Row[] {
  const glslang = glslSamples(shared);
  const programs = [...glslang.keys()].map((file) => [readSource(file)]);
  const row = (what: string, options: Partial<CompileOptions>) =>
    timeRow(
      `GLSL to ${what}, ${programs.length} files, warm`,
      timeOf(programs, { separable: true, ...options }),
      sum([...glslang.values()]),
    );
  return [row('NIR', { passes: [], stopAt: 'nir' }), row('SPIR-V with -O0', { target: 'spirv', optimize: false })];
}
