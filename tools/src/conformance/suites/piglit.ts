/** The corpus's piglit sets, on each device that can run them, and with memory access lowered by either route. */
import { findTests, runTests, type ToolchainOptions } from '@tepui/shader-runner';
import { join, relative } from 'node:path';
import type { CaseResult, Suite, SuiteContext } from '../suite.js';

/** For each set: the devices that run it, and the share of it that CI runs on each, as one test in so many. */
// prettier-ignore
const shards: Record<string, Record<string, number>> = {
  compile: { nir: 1 },
  link: { nir: 1 },
  compute: { nir: 1, rdna3: 1, vulkan: 1 },
  spirv: { nir: 1, rdna3: 1, vulkan: 1 },
  'render-gl2': { nir: 3, vc4: 5, rdna3: 5, vulkan: 11 },
  render: { nir: 3, rdna3: 5, vulkan: 11 },
  stages: { nir: 1, rdna3: 5, vulkan: 5 },
  xfb: { nir: 1, rdna3: 1 },
};

// prettier-ignore
const earlyLoweringShards: typeof shards = {
  compute: { nir: 1, rdna3: 1 },
  render: { nir: 7, rdna3: 13 },
};

// prettier-ignore
const registerShards: typeof shards = {
  'render-gl2': { 'nir-vec4': 5 },
  render: { 'nir-vec4': 7 },
};

// prettier-ignore
const wave64Shards: typeof shards = {
  stages: { rdna3: 9 },
  xfb: { rdna3: 1 },
  compute: { rdna3: 1 },
  'render-gl2': { rdna3: 23 },
  render: { rdna3: 17 },
};

/** Runs a set, or one test in `every` of it, with validation on. */
export async function runPiglit(
  { corpus, sample }: SuiteContext,
  set: string,
  every: number,
  toolchain: ToolchainOptions,
): Promise<CaseResult[]> {
  const tests = sample(findTests([join(corpus, 'piglit', set)]), every);
  const results = await runTests(tests, { ...toolchain, validate: true, timeoutSeconds: 120 });
  return results.map(({ path, status, message }) => ({
    name: relative(corpus, path),
    failure: status === 'pass' ? undefined : message?.replaceAll(`${corpus}/`, ''),
  }));
}

function suitesOf(table: typeof shards, suffix: string, toolchain?: Omit<ToolchainOptions, 'device'>): Suite[] {
  return Object.entries(table).flatMap(([set, devices]) =>
    Object.entries(devices).map(([device, every]) => ({
      name: `piglit-${set}-${device}${suffix}`,
      run: (context: SuiteContext) => runPiglit(context, set, every, { device, ...toolchain }),
    })),
  );
}

export const piglit = [
  ...suitesOf(shards, ''),
  ...suitesOf(earlyLoweringShards, '-early', { passes: 'early-lowering, default' }),
  ...suitesOf(wave64Shards, '-wave64', { targetOptions: { waveSize: 64 } }),
  ...suitesOf(registerShards, '', { passes: 'default, to-registers' }),
];
