/** glslang and RADV, through programs in `tools/peers`, which are built on first use. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join, parse } from 'node:path';

const root = join(import.meta.dirname, '../../..');

/** The path of a program of `tools/peers`, which is built if it is not there yet. */
export function built(source: string, compiler: string, flags: () => string[]): string {
  const program = join(root, '.cache/peers', parse(source).name);
  if (!existsSync(program)) {
    mkdirSync(join(root, '.cache/peers'), { recursive: true });
    execFileSync(compiler, ['-O2', '-o', program, join(root, 'tools/peers', source), ...flags()], { stdio: 'inherit' });
  }
  return program;
}

/** The CPU milliseconds from GLSL to SPIR-V, for each file that glslang accepts. */
export function glslangTimes(files: readonly string[]): Map<string, number> {
  const program = built('glslang-bench.cpp', 'c++', () => [
    ...execFileSync('pkg-config', ['--libs', 'glslang', 'spirv'], { encoding: 'utf8' }).trim().split(/\s+/),
    '-lglslang-default-resource-limits',
  ]);
  const lines = execFileSync(program, files, { encoding: 'utf8' }).trim().split('\n');
  const rows = lines.map((line) => line.split('\t')).filter(([, compiled]) => compiled === '1');
  return new Map(rows.map(([file, , milliseconds]) => [file, Number(milliseconds)]));
}

interface AcoStage {
  readonly pipeline_cpu_ms: number;
  readonly asm: string;
}

/** A line of JSON for each stage of one pipeline, if RADV can compile it. */
function acoStats(args: readonly string[], waveSize = 32): AcoStage[] | undefined {
  const program = built('aco-stats.c', 'cc', () => ['-lvulkan']);
  const icd = '/usr/share/vulkan/icd.d/radeon_icd.x86_64.json';
  const env = { RADV_FORCE_FAMILY: 'gfx1100', VK_ICD_FILENAMES: icd, ACO_STATS_RUNS: '5', ...process.env };
  // The program asks for wave32 unless this is set. RADV's own choice is wave64.
  const size = waveSize === 64 ? { RADV_PERFTEST: '' } : {};
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8', env: { ...env, ...size } });
  if (status !== 0) return undefined;
  const lines = stdout.trim().split('\n');
  return lines.map((line) => JSON.parse(line) as AcoStage);
}

/** The CPU milliseconds from SPIR-V to code for one pipeline, if RADV can compile it. */
export function radvTime(modules: readonly string[]): number | undefined {
  return acoStats(modules)?.[0].pipeline_cpu_ms;
}

/** RADV's machine code for each stage of one pipeline. Its listing has each instruction's words after a semicolon. */
export function radvCode(modules: readonly string[], waveSize = 32): Uint8Array[] {
  const stages = acoStats(['-d', ...modules], waveSize);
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
