import { compile, type CompileOptions, type Source } from '@tepui/compiler';
import { join } from 'node:path';
import { corpusFiles } from '../conformance/suite.js';
import { sum, timeRow, warmMilliseconds, type BenchContext, type Row } from './measure.js';
import { glslangTimes } from './peers.js';
import { readSource } from './pipelines.js';

function timeOf(programs: readonly (readonly Source[])[], options: Partial<CompileOptions>): number {
  return warmMilliseconds(() => {
    for (const sources of programs) compile({ sources, api: 'vulkan', ...options });
  });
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
