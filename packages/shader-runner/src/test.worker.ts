/** Runs one test file at a time for `runTests`. */
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { TestOutcome } from './outcome.js';
import { encodePng } from './png.js';
import { runTest } from './run-test.js';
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
  const { framebuffer, ...outcome } = runTest({ name: path, text: await readFile(path, 'utf8') }, toolchain);
  if (png !== undefined && framebuffer) {
    await mkdir(dirname(png), { recursive: true });
    await writeFile(png, encodePng(framebuffer));
  }
  return outcome;
}
