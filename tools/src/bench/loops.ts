/**
 * Looping kernels, run on the emulator with seeded input: the instructions that they execute, and their modelled cycles.
 * With `--baseline`, the peer is that checkout's code on the same emulator.
 */
import { compile } from '@tepui/compiler';
import { createRdna3Device } from '@tepui/simulator';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../fuzz/random.js';
import { baselineCompiler } from './baseline.js';
import type { BenchContext, Row } from './measure.js';
import { readSource } from './pipelines.js';

const folder = join(import.meta.dirname, 'looping');
const [size, radius] = [64, 3];
/** Two compilers may fuse and round differently. */
const tolerance = 1e-3;

function seededMatrix(seed: number): Float32Array {
  const random = new Random(seed);
  return Float32Array.from({ length: size * size }, () => random.between(-1000, 1000) / 1000);
}

function run(compiler: typeof compile, kernel: string) {
  const usage = { instructions: 0, cycles: 0 };
  const result = new Float32Array(size * size);
  const buffers = [seededMatrix(1), seededMatrix(2), result, Uint32Array.of(size, radius, 0, 0)];
  const descriptors = buffers.map(({ buffer }, binding) => ({
    set: 0,
    binding,
    index: 0,
    buffer: new Uint8Array(buffer),
  }));
  const include = (name: string) => ({ name, text: readFileSync(join(folder, name), 'utf8') });
  const program = compiler({ sources: [readSource(join(folder, kernel))], api: 'vulkan', include });
  createRdna3Device({}, { usage })
    .load(program)
    .dispatch({ workgroups: [2, 1, 1], descriptors });
  return { usage, result };
}

export async function loops({ baseline }: BenchContext): Promise<Row[]> {
  const other = baseline === undefined ? undefined : await baselineCompiler(baseline);
  const kernels = readdirSync(folder).filter((name) => name.endsWith('.comp'));
  return kernels.flatMap((kernel) => {
    const ours = run(compile, kernel);
    const theirs = other && run(other, kernel);
    if (theirs?.result.some((value, i) => !(Math.abs(value - ours.result[i]) <= tolerance)))
      throw new Error(`${kernel} gives other results than the baseline's code does`);
    return (['instructions', 'cycles'] as const).map((figure) => ({
      measure: `${kernel}, ${figure} on the emulator`,
      ours: String(ours.usage[figure]),
      peer: theirs && String(theirs.usage[figure]),
      ratio: theirs && ours.usage[figure] / theirs.usage[figure],
    }));
  });
}
