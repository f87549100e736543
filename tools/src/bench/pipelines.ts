import type { Source } from '@tepui/compiler';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** One row of the table of what ACO makes of the Vulkan samples. */
export interface SamplePipeline {
  readonly name: string;
  readonly language: string;
  readonly isCompute: boolean;
  readonly modules: readonly string[];
  /** The GLSL where there is any, and otherwise the modules. */
  readonly sources: readonly Source[];
  readonly aco: { readonly workInstructions: number; readonly vgprs: number };
}

export function readSource(name: string): Source {
  return name.endsWith('.spv') ? { name, bytes: readFileSync(name) } : { name, text: readFileSync(name, 'utf8') };
}

export function samplePipelines(shared: string): SamplePipeline[] {
  const [, ...rows] = readFileSync(join(shared, 'peers/aco-26.1.6-gfx1100.tsv'), 'utf8').trim().split('\n');
  return rows.map((row) => {
    const [name, work, , , vgprs] = row.split('\t');
    const language = name.split('/')[0];
    const modules = name.split(' ').map((file) => join(shared, 'corpus/vulkan-samples', file));
    const sources = modules.map((file) => readSource(language === 'glsl' ? file.replace(/\.spv$/, '') : file));
    const aco = { workInstructions: Number(work), vgprs: Number(vgprs) };
    return { name, language, isCompute: name.endsWith('.comp.spv'), modules, sources, aco };
  });
}
