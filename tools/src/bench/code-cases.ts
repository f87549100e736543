/** The programs for which ACO's code is on record, each with ACO's figures. */
import type { CompileOptions } from '@tepui/compiler';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectPrograms } from '../conformance/spirv/projects.js';
import { readSource, samplePipelines } from './pipelines.js';

export interface Figures {
  readonly work: number;
  readonly vgprs: number;
  /** A lone wave's, for each stage that has no loop. */
  readonly cycles: Readonly<Partial<Record<string, number>>>;
}

export interface CodeCase {
  readonly name: string;
  /** `kernel`, or the language of a sample. */
  readonly group: string;
  readonly options: CompileOptions;
  /** What cycles are measured on, if that is not `options`: the SPIR-V that ACO read. */
  readonly timedOptions?: CompileOptions;
  readonly aco: Figures;
}

const stageNames: Record<string, string> = { vert: 'vertex', frag: 'fragment', comp: 'compute' };

function rowsOf(shared: string, table: string): string[][] {
  const [, ...rows] = readFileSync(join(shared, 'peers', table), 'utf8')
    .trim()
    .split('\n');
  return rows.map((row) => row.split('\t'));
}

export function kernelCases(shared: string): CodeCase[] {
  const programs = projectPrograms(join(shared, 'corpus'));
  return rowsOf(shared, 'aco-26.2.6-kernels.tsv').map(([line, , constant, work, , vgprs, , loops, cycles]) => {
    const { name, options } = programs[Number(line) - 1];
    const [id, value] = constant.split('=');
    const specialization = constant === '' ? {} : { [id]: Number(value) };
    return {
      name,
      group: 'kernel',
      options: { ...options(), target: 'rdna3', targetOptions: {}, specialization },
      aco: { work: Number(work), vgprs: Number(vgprs), cycles: loops === '0' ? { compute: Number(cycles) } : {} },
    };
  });
}

export function sampleCases(shared: string): CodeCase[] {
  const timed = rowsOf(shared, 'aco-26.2.6-wave-cycles.tsv');
  return samplePipelines(shared).map(({ name, language, sources, modules, aco }) => {
    const stages = timed.filter(([files]) => files === name);
    const cycles = Object.fromEntries(stages.map(([, stage, count]) => [stageNames[stage], Number(count)]));
    return {
      name,
      group: language,
      options: { sources, api: 'vulkan' },
      timedOptions: language === 'glsl' ? { sources: modules.map(readSource), api: 'vulkan' } : undefined,
      aco: { work: aco.workInstructions, vgprs: aco.vgprs, cycles },
    };
  });
}
