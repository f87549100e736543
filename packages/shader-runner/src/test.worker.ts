/** Runs one test file at a time for `runTests`. */
import type { Device } from '@tepui/simulator';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { openDevice } from './devices.js';
import type { TestOutcome } from './outcome.js';
import { encodePng } from './png.js';
import { runTest } from './run-test.js';

export interface TestTask {
  readonly path: string;
  readonly device: string;
  readonly passes?: string;
  readonly validate?: boolean;
  /** Where to save the framebuffer. */
  readonly png?: string;
}

/** A pool's workers all use one device. */
let opened: Device | undefined;

export default async function runTask({ path, device, passes, validate, png }: TestTask): Promise<TestOutcome> {
  opened ??= await openDevice(device);
  const file = { name: path, text: await readFile(path, 'utf8') };
  const { framebuffer, ...outcome } = runTest(file, { device: opened, passes, validate });
  if (png !== undefined && framebuffer) {
    await mkdir(dirname(png), { recursive: true });
    await writeFile(png, encodePng(framebuffer));
  }
  return outcome;
}
