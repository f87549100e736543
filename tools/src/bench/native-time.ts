/**
 * GLSL to RDNA3, cold and warm, against glslang and RADV. Only the programs that both peers compile count.
 *
 * Our time is wall time. The peers work on one thread and time themselves, without their start-up, and in each turn
 * they take the best of five for each file.
 */
import { compile, type CompileOptions } from '@tepui/compiler';
import { CompileError } from '@tepui/core';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { projectPrograms } from '../conformance/spirv/projects.js';
import { kernelCases } from './code-cases.js';
import { inNewProcess, sum, type BenchContext, type Row } from './measure.js';
import { glslangJobTimes, glslangTimes, radvTime } from './peers.js';
import { samplePipelines, type SamplePipeline } from './pipelines.js';
import { medianRow, wallMilliseconds } from './turns.js';

const times = <T>(count: number, measure: () => T): T[] => Array.from({ length: count }, measure);

/** The items for which the peers have a time. */
function compiledByPeers<T>(all: readonly T[], peerTimes: (items: readonly T[]) => number[]): T[] {
  const first = peerTimes(all);
  const items = all.filter((_, i) => !Number.isNaN(first[i]));
  if (items.length === 0) throw new Error('the peers compiled nothing: is mesa-vulkan-drivers installed?');
  return items;
}

const roundOver = (programs: readonly CompileOptions[]) => () =>
  wallMilliseconds(() => {
    for (const options of programs) compile(options);
  });

/** In a new process, from before the library is imported. */
function firstPass(programs: readonly CompileOptions[]): number {
  const { output } = inNewProcess(`
    const programs = ${JSON.stringify(programs)};
    const start = performance.now();
    const { compile } = await import('@tepui/compiler');
    for (const options of programs) compile(options);
    console.log(performance.now() - start);
    process.exit();`);
  return Number(output);
}

function pipelinePeerTimes(pipelines: readonly SamplePipeline[]): number[] {
  const glslang = glslangTimes([...new Set(pipelines.flatMap(({ sources }) => sources.map(({ name }) => name)))]);
  return pipelines.map(
    ({ sources, modules }) => sum(sources.map(({ name }) => glslang.get(name) ?? NaN)) + (radvTime(modules) ?? NaN),
  );
}

export function pipelineTime({ shared }: BenchContext): Row[] {
  const glsl = samplePipelines(shared).filter(({ language }) => language === 'glsl');
  const pipelines = compiledByPeers(glsl, pipelinePeerTimes);
  const programs = pipelines.map(({ sources }): CompileOptions => ({ sources, api: 'vulkan' }));
  const round = roundOver(programs);
  times(30, round);
  const turns = times(7, () => ({
    peer: sum(pipelinePeerTimes(pipelines)),
    cold: firstPass(programs),
    warm: times(5, round),
  }));
  const peer = turns.map((turn) => turn.peer);
  const cold = turns.map((turn) => turn.cold);
  const warm = turns.flatMap((turn) => turn.warm);
  return [
    medianRow(`The first pass over ${programs.length} GLSL pipelines to RDNA3, loading included`, cold, peer),
    medianRow('The same when warm', warm, peer),
  ];
}

interface Kernel {
  readonly options: CompileOptions;
  readonly glslangFlags: readonly string[];
  /** Where glslang writes the SPIR-V that RADV reads. */
  readonly module: string;
}

function kernelPeerTimes(kernels: readonly Kernel[]): number[] {
  const glslang = glslangJobTimes(kernels.map(({ glslangFlags, module }) => [`-o${module}`, ...glslangFlags]));
  return kernels.map(({ options: { specialization = {} }, module }, i) => {
    const constant = Object.entries(specialization).at(0)?.join('=');
    return Number.isNaN(glslang[i]) ? NaN : glslang[i] + (radvTime([module], constant) ?? NaN);
  });
}

function isSupported(options: CompileOptions): boolean {
  try {
    compile(options);
    return true;
  } catch (error) {
    if (error instanceof CompileError && error.diagnostics.some(({ cause }) => cause === 'unsupported')) return false;
    throw error;
  }
}

export function kernelTime({ shared }: BenchContext): Row[] {
  const commands = new Map(projectPrograms(join(shared, 'corpus')).map(({ name, glslc }) => [name, glslc]));
  const folder = mkdtempSync(join(tmpdir(), 'tepui-bench-'));
  try {
    const all = kernelCases(shared).flatMap(({ name, options }, i): Kernel[] => {
      const command = commands.get(name);
      if (!command || !isSupported(options)) return [];
      return [{ options, glslangFlags: [`-C${command.folder}`, ...command.flags], module: join(folder, `${i}.spv`) }];
    });
    const kernels = compiledByPeers(all, kernelPeerTimes);
    const round = roundOver(kernels.map(({ options }) => options));
    times(10, round);
    const turns = times(3, () => ({ peer: sum(kernelPeerTimes(kernels)), warm: times(3, round) }));
    const peer = turns.map((turn) => turn.peer);
    const warm = turns.flatMap((turn) => turn.warm);
    return [medianRow(`${kernels.length} GLSL kernels of real projects to RDNA3, warm`, warm, peer)];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
