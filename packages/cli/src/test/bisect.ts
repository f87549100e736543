import { bisect } from '@tepui/debug';
import { availableDevices, runTest, type TestResult } from '@tepui/shader-runner';
import { readFileSync } from 'node:fs';
import { loadPlugins } from '../plugins.js';
import type { TestFlags } from './run.js';

/** Adds to each failure's message which pass is to blame. */
export async function withBisection(
  results: readonly TestResult[],
  { device, passes, plugin }: TestFlags,
): Promise<TestResult[]> {
  const plugins = await loadPlugins(plugin);
  const original = availableDevices(plugins).get(device)?.();
  const explained = results.map((result) => {
    if (result.status !== 'fail' || !original) return result;
    const file = { name: result.path, text: readFileSync(result.path, 'utf8') };
    const found = bisect(original, (standIn) => runTest(file, { device: standIn, plugins, passes }).status === 'pass');
    const verdict = 'pass' in found ? `it goes wrong after '${found.pass}':\n${found.change}` : found.reason;
    return { ...result, message: `${result.message ?? ''}\nbisect: ${verdict}` };
  });
  original?.dispose?.();
  return explained;
}
