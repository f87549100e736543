/** The programs that we did not write: glslang, SPIRV-Tools and the system's Vulkan driver. */
import type { CompiledShader, Reflection } from '@tepui/core';
import { createVulkanDevice } from '@tepui/shader-runner';
import { UnsupportedByDevice, type Device } from '@tepui/simulator';
import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spirvTool } from '../../conformance/suite.js';
import { execute, type Results } from './execute.js';
import { sourcesOf, type Program } from './program.js';

/** From each tool, a module for each stage, unless the tool failed. */
export type Modules = Readonly<Partial<Record<'glslang' | 'spirv-opt', readonly Uint8Array[]>>>;

/** Throws if the program is not installed. Its failure on an input shows as a missing file. */
function run(program: string, args: readonly string[], options: SpawnSyncOptions = {}): void {
  const { error } = spawnSync(program, args, options);
  if (error) throw error;
}

/** glslang takes far longer to start than to compile a program, so it gets many at once, through `glslc`. */
export function compileOutside(programs: readonly Program[]): Modules[] {
  const cwd = mkdtempSync(join(tmpdir(), 'tepui-fuzz-'));
  try {
    const sources = programs.map(sourcesOf);
    const names = sources.flat().map(({ name }) => name);
    for (const { name, text } of sources.flat()) writeFileSync(join(cwd, name), text);
    run('glslc', ['-c', '-w', ...names], { cwd });
    run(spirvTool('spirv-opt'), ['--version']);
    // A shell starts a process much faster than Node does.
    const each = 'for name; do timeout 60 "$0" -O --skip-validation "$name.spv" -o "$name.opt"; done';
    run('sh', ['-c', each, spirvTool('spirv-opt'), ...names], { cwd });
    return sources.map((stages) => {
      const read = (suffix: string) => {
        const paths = stages.map(({ name }) => join(cwd, name + suffix));
        return paths.every(existsSync) ? paths.map((path) => new Uint8Array(readFileSync(path))) : undefined;
      };
      return { glslang: read('.spv'), 'spirv-opt': read('.opt') };
    });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** What spirv-val has against the modules, if anything. */
export function objectionTo(modules: readonly Uint8Array[]): string | undefined {
  for (const input of modules) {
    const flags = ['--target-env', 'vulkan1.3', '--scalar-block-layout', '-'];
    const { status, stderr, error } = spawnSync(spirvTool('spirv-val'), flags, { input, encoding: 'utf8' });
    if (error) throw error;
    if (status !== 0) return stderr;
  }
  return undefined;
}

/** A program's modules, and where they have its resources. */
export interface Spirv {
  readonly modules: readonly Uint8Array[];
  readonly reflection: Reflection;
}

let driver: Device | undefined;

/** The results, or how the driver failed. */
export function runOnDriver({ modules, reflection }: Spirv, seed: number, layout: Reflection): Results | string {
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
    return execute(driver, { reflection, shaders }, seed, layout);
  } catch (error) {
    if (error instanceof UnsupportedByDevice || !(error instanceof Error)) throw error;
    return error.message;
  }
}
