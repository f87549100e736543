/** A process can open only one Vulkan driver, so the second has a sandbox of its own. */
import type { Reflection } from '@tepui/core';
import { guarded } from '../outcome.js';
import { runOnDriver, type Spirv } from './outside.js';

interface Job {
  /** The driver's manifest. */
  readonly icd: string;
  readonly spirv: Spirv;
  readonly seed: number;
  readonly layout: Reflection;
}

export const run = guarded(({ icd, spirv, seed, layout }: Job) => {
  process.env.VK_ICD_FILENAMES = icd;
  return runOnDriver(spirv, seed, layout);
});
