/** The corpus's tests from the Vulkan CTS on each device, and our own Amber tests on a driver that we did not write. */
import { findTests, runTests } from '@tepui/shader-runner';
import { join, relative } from 'node:path';
import type { CaseResult, Suite } from '../suite.js';

/** The share that CI runs on each device, as one test in so many. */
const shards = { nir: 5, rdna3: 5, vulkan: 7 };

const fixtures = join(import.meta.dirname, '../../../../packages/shader-runner/src/amber/fixtures');

async function runAmber(root: string, tests: readonly string[], device: string): Promise<CaseResult[]> {
  const results = await runTests(tests, { device, validate: true, timeoutSeconds: 120 });
  return results.map(({ path, status, message }) => ({
    name: relative(root, path),
    failure: status === 'pass' ? undefined : message?.replaceAll(`${root}/`, ''),
  }));
}

export const amber: Suite[] = [
  ...Object.entries(shards).map(([device, every]): Suite => ({
    name: `amber-${device}`,
    run: ({ corpus, sample }) => runAmber(corpus, sample(findTests([join(corpus, 'amber')]), every), device),
  })),
  { name: 'amber-fixtures-vulkan', run: () => runAmber(fixtures, findTests([fixtures]), 'vulkan') },
];
