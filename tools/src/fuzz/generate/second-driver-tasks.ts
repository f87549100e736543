/** A process can open only one Vulkan driver, so the second has a sandbox of its own. */
import type { Reflection } from '@tepui/core';
import { guarded } from '../outcome.js';
import { runOnDriver } from './outside.js';

interface Job {
  /** The driver's manifest. */
  readonly icd: string;
  readonly modules: readonly Uint8Array[];
  readonly seed: number;
  readonly layout: Reflection;
}

export const run = guarded(({ icd, modules, seed, layout }: Job) => {
  process.env.VK_ICD_FILENAMES = icd;
  return runOnDriver(modules, seed, layout);
});
