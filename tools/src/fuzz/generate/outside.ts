/** The programs that we did not write: glslang, SPIRV-Tools and the system's Vulkan driver. */
import type { CompiledShader, Reflection } from '@tepui/core';
import { createVulkanDevice } from '@tepui/shader-runner';
import type { Device } from '@tepui/simulator';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spirvTool } from '../../conformance/suite.js';
import { execute, type Results } from './execute.js';
import { sourcesOf, type Program } from './program.js';

/** A module for each stage. spirv-opt's are absent if it failed. */
export interface Modules {
  readonly glslang: readonly Uint8Array[];
  readonly 'spirv-opt'?: readonly Uint8Array[];
}

const scalarLayout = '--scalar-block-layout';

/** glslang takes far longer to start than to compile a program, so it gets many at once, through `glslc`. */
export function compileOutside(programs: readonly Program[]): Modules[] {
  const cwd = mkdtempSync(join(tmpdir(), 'tepui-fuzz-'));
  try {
    const sources = programs.map(sourcesOf);
    const names = sources.flat().map(({ name }) => name);
    for (const { name, text } of sources.flat()) writeFileSync(join(cwd, name), text);
    execFileSync('glslc', ['-c', '-w', ...names], { cwd });
    const optimize = [spirvTool('spirv-opt'), '-O', '--skip-validation', '{}.spv', '-o', '{}.opt'];
    spawnSync('xargs', ['-I{}', 'sh', '-c', '"$@" || true', 'sh', 'timeout', '20', ...optimize], {
      cwd,
      input: names.join('\n'),
    });
    const read = (path: string) => new Uint8Array(readFileSync(path));
    return sources.map((stages) => {
      const paths = (suffix: string) => stages.map(({ name }) => join(cwd, name + suffix));
      const optimized = paths('.opt').every((path) => existsSync(path)) ? paths('.opt').map(read) : undefined;
      return { glslang: paths('.spv').map(read), 'spirv-opt': optimized };
    });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** What spirv-val has against the modules, if anything. */
export function objectionTo(modules: readonly Uint8Array[]): string | undefined {
  for (const input of modules) {
    const flags = ['--target-env', 'vulkan1.3', scalarLayout, '-'];
    const { status, stderr, error } = spawnSync(spirvTool('spirv-val'), flags, { input, encoding: 'utf8' });
    if (error) throw error;
    if (status !== 0) return stderr;
  }
  return undefined;
}

let driver: Device | undefined;

/** The results, or how the driver failed. */
export function runOnDriver(modules: readonly Uint8Array[], seed: number, reflection: Reflection): Results | string {
  // lavapipe's time goes into compiling, and these programs run for microseconds.
  const quickLavapipe = { GALLIVM_PERF: 'nopt', LP_NUM_THREADS: '0', MESA_SHADER_CACHE_DISABLE: 'true' };
  for (const [name, value] of Object.entries(quickLavapipe)) process.env[name] ??= value;
  driver ??= createVulkanDevice();
  const shaders = reflection.stages.map(({ stage }, i): CompiledShader => ({
    stage,
    code: modules[i],
    launch: { entryPoint: 'main' },
    statistics: {},
    assembly: () => '',
  }));
  try {
    return execute(driver, { reflection, shaders }, seed, reflection);
  } catch (error) {
    if (error instanceof Error && error.message.startsWith('the Vulkan driver')) return error.message;
    throw error;
  }
}
