/** glslang and RADV, through the two programs in `tools/peers`, which are built on first use. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join, parse } from 'node:path';

const root = join(import.meta.dirname, '../../..');

function built(source: string, compiler: string, flags: () => string[]): string {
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

/** The CPU milliseconds from SPIR-V to code for one pipeline, if RADV can compile it. */
export function radvTime(modules: readonly string[]): number | undefined {
  const program = built('aco-stats.c', 'cc', () => ['-lvulkan']);
  const icd = '/usr/share/vulkan/icd.d/radeon_icd.x86_64.json';
  const env = { RADV_FORCE_FAMILY: 'gfx1100', VK_ICD_FILENAMES: icd, ACO_STATS_RUNS: '5', ...process.env };
  const { status, stdout } = spawnSync(program, modules, { encoding: 'utf8', env });
  return status === 0 ? (JSON.parse(stdout.split('\n')[0]) as { pipeline_cpu_ms: number }).pipeline_cpu_ms : undefined;
}
