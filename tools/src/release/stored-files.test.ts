/**
 * What users stored with release 0.1.0 opens whole. That release wrote the NIR text, the run and the report in
 * `fixtures/0.1.0`, the last from the configuration and the patch beside it. Never edit them: a new version of a format
 * gets a folder of its own. The explorer's links are tested in its package.
 */
import { compile } from '@tepui/compiler';
import { rdna3 } from '@tepui/gpu-isa-backend/rdna3';
import { vc4 } from '@tepui/gpu-isa-backend/vc4';
import { parseShaders, printShader, validateShader } from '@tepui/nir';
import { reviewPatches } from '@tepui/patch-review-bot';
import { compareRuns, formatRun, parseRun } from '@tepui/shader-db';
import { createNirDevice, createRdna3Device } from '@tepui/simulator';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';

const folder = join(import.meta.dirname, 'fixtures/0.1.0');
const read = (name) => readFileSync(join(folder, name), 'utf8');

describe('NIR text', () => {
  const names = readdirSync(folder).filter((name) => name.endsWith('.nir'));

  it.each(names)('%s is valid, and prints back unchanged', (name) => {
    const shaders = parseShaders(read(name), { opcodes: [...rdna3.opcodes, ...vc4.opcodes] });
    for (const shader of shaders) validateShader(shader);
    expect(shaders.map((shader) => printShader(shader)).join('')).toBe(read(name));
  });

  it.each([
    ['brighten.front-end.nir', createNirDevice, 'default'],
    ['brighten.front-end.nir', createRdna3Device, 'default'],
    ['brighten.rdna3.nir', createRdna3Device, ''],
  ])('%s still computes the same (%#)', (name, createDevice, passes) => {
    const device = createDevice();
    const program = compile({ sources: [{ name, text: read(name) }], ...device.compileOptions(), passes });
    const pixels = Float32Array.from({ length: 64 }, (_, index) => index / 8);
    device.load(program).dispatch({
      descriptors: [{ set: 0, binding: 0, index: 0, buffer: new Uint8Array(pixels.buffer) }],
      pushConstants: new Uint8Array(Float32Array.of(2).buffer),
      workgroups: [1, 1, 1],
    });
    expect([...pixels.subarray(0, 5)]).toEqual([0.25, 0.5, 0.75, 1, 1]);
  });
});

describe('a statistics run', () => {
  const run = () => parseRun(read('run.jsonl'), 'run.jsonl');

  it('keeps every field of its records, and of its failure', () => {
    expect(formatRun(run())).toBe(read('run.jsonl'));
  });

  it('can be compared with a later one', () => {
    const longer = ({ statistics }) => ({ ...statistics, instructions: statistics.instructions + 1 });
    const later = run().map((record) => (record.error ? record : { ...record, statistics: longer(record) }));
    const instructions = compareRuns(run(), later).statistics.find(({ name }) => name === 'instructions');
    expect(instructions).toMatchObject({ hurt: 3, helped: 0 });
  });
});

it("a review configuration gives that release's findings, and asks for the same tags", async () => {
  const review = await reviewPatches([join(folder, 'review.patch')], { config: join(folder, 'review.yml') });
  const [{ findings, lacks }] = JSON.parse(read('review.json')).patches;
  expect(findings).toHaveLength(3);
  expect(review.report().patches).toMatchObject([{ findings, lacks }]);
});
