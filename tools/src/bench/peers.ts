/** glslang and RADV, through programs in `tools/peers`, which are built on first use. */
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';

const root = join(import.meta.dirname, '../../..');

/** The path of a program of `tools/peers`, which is built if this version of it is not there yet. */
export function built(source: string, compiler: string, flags: () => string[]): string {
  const file = join(root, 'tools/peers', source);
  const version = createHash('sha256').update(readFileSync(file)).digest('hex').slice(0, 8);
  const program = join(root, '.cache/peers', `${parse(source).name}-${version}`);
  if (!existsSync(program)) {
    mkdirSync(join(root, '.cache/peers'), { recursive: true });
    execFileSync(compiler, ['-O2', '-o', program, file, ...flags()], { stdio: 'inherit' });
  }
  return program;
}

/** The CPU milliseconds from GLSL to SPIR-V for each job, which is some flags and a file; NaN if glslang refuses it. */
export function glslangJobTimes(jobs: readonly (readonly string[])[]): number[] {
  const program = built('glslang-bench.cpp', 'c++', () => [
    ...execFileSync('pkg-config', ['--libs', 'glslang', 'spirv'], { encoding: 'utf8' }).trim().split(/\s+/),
    '-lglslang-default-resource-limits',
  ]);
  const lines = execFileSync(program, jobs.flat(), { encoding: 'utf8' }).trim().split('\n');
  return lines.map((line) => line.split('\t')).map(([, compiled, time]) => (compiled === '1' ? Number(time) : NaN));
}

/** The same, for each file that glslang accepts. */
export function glslangTimes(files: readonly string[]): Map<string, number> {
  const times = glslangJobTimes(files.map((file) => [file]));
  return new Map(files.map((file, i) => [file, times[i]] as const).filter(([, time]) => !Number.isNaN(time)));
}

interface AcoStage {
  readonly pipeline_cpu_ms: number;
  readonly asm: string;
}

/** A line of JSON for each stage of one pipeline, if RADV can compile it. */
function acoStats(args: readonly string[], settings: NodeJS.ProcessEnv): AcoStage[] | undefined {
  const program = built('aco-stats.c', 'cc', () => ['-lvulkan']);
  const icd = '/usr/share/vulkan/icd.d/radeon_icd.x86_64.json';
  const env = { RADV_FORCE_FAMILY: 'gfx1100', VK_ICD_FILENAMES: icd, ACO_STATS_RUNS: '5', ...process.env };
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8', env: { ...env, ...settings } });
  if (status !== 0) return undefined;
  const lines = stdout.trim().split('\n');
  return lines.map((line) => JSON.parse(line) as AcoStage);
}

/**
 * The CPU milliseconds from SPIR-V to code for one pipeline, if RADV can compile it.
 * @param constant A specialization constant, as `ID=VALUE`.
 */
export function radvTime(modules: readonly string[], constant?: string): number | undefined {
  return acoStats(modules, { ACO_STATS_CONSTANT: constant })?.[0].pipeline_cpu_ms;
}

/** RADV's machine code for each stage of one pipeline. Its listing has each instruction's words after a semicolon. */
export function radvCode(modules: readonly string[], waveSize = 32): Uint8Array[] {
  // The program asks for wave32 unless this is set. RADV's own choice is wave64.
  const stages = acoStats(['-d', ...modules], waveSize === 64 ? { RADV_PERFTEST: '' } : {});
  if (!stages) throw new Error(`RADV cannot compile ${modules.join(' ')}`);
  return stages.map(({ asm }) => {
    const lines = [...asm.matchAll(/; ([\da-f ]+)$(?:\s+\(then repeated (\d+) times\))?/gm)];
    const words = lines.flatMap(([, listed, more = '0']) =>
      `${listed} `
        .repeat(1 + Number(more))
        .trim()
        .split(' '),
    );
    return new Uint8Array(Uint32Array.from(words, (word) => parseInt(word, 16)).buffer);
  });
}
