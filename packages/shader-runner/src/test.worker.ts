/** Runs one test file at a time for `runTests`. */
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { TestOutcome } from './outcome.js';
import { encodePng } from './png.js';
import { runTest } from './run-test.js';
import { readTest } from './suite/find-tests.js';
import { openToolchain, type ToolchainOptions } from './suite/open-toolchain.js';
import type { Toolchain } from './toolchain.js';

export interface TestTask extends ToolchainOptions {
  readonly path: string;
  /** Where to save the framebuffer. */
  readonly png?: string;
}

/** All the tasks of a pool have the same one. */
let toolchain: Toolchain | undefined;

export default async function runTask({ path, png, ...options }: TestTask): Promise<TestOutcome> {
  toolchain ??= await openToolchain(options);
  const { framebuffer, isTopDown, ...outcome } = runTest(readTest(path), toolchain);
  if (png !== undefined && framebuffer) {
    await mkdir(dirname(png), { recursive: true });
    await writeFile(png, encodePng(framebuffer, isTopDown));
  }
  return outcome;
}

/** Says which pass makes a test fail. */
export async function bisectTask({ path, ...options }: TestTask): Promise<string> {
  const { bisect } = await import('@tepui/debug');
  const { device, ...settings } = (toolchain ??= await openToolchain(options));
  const test = readTest(path);
  const found = bisect(
    device,
    (standIn) => runTest(test, { ...settings, validate: false, device: standIn }).status === 'pass',
  );
  return 'pass' in found ? `it goes wrong after '${found.pass}':\n${found.change}` : found.reason;
}
