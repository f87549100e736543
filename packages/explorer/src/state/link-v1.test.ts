/** The links in the JSON file were made by release 0.1.0, of one program of two stages. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { allSteps } from '../page/output/changes.js';
import { analyse } from '../worker/analyse.js';
import { openFileOf } from './file-edits.js';
import { decodeLink, encodeLink } from './link.js';
import { allEntries, nearestStep, pipelineText } from './pipeline.js';
import { jobOf } from './state.js';

const links = JSON.parse(readFileSync(join(import.meta.dirname, 'test-support/links-0.1.0.json'), 'utf8'));

/** Opens a link as the page does, and checks the picture. */
async function open(name) {
  const state = await decodeLink(links[name]);
  expect(await decodeLink(await encodeLink(state))).toEqual(state);
  expect(state.sources[1].text).toContain('// é');
  const job = jobOf(state, 0);
  const { report, run } = analyse(job, 16);
  expect([report.refusal, report.diagnostics]).toEqual([undefined, []]);
  const pixel = run().picture.pixels.slice(4 * (16 * 12 + 2), 4 * (16 * 12 + 3));
  [40, 56, 255, 255].forEach((value, channel) => expect(Math.abs(pixel[channel] - value)).toBeLessThanOrEqual(1));
  const entries = job.pipeline ?? report.standard;
  return { state, job, entries, step: nearestStep(allSteps(entries, report.traces[0]), state.selected) };
}

describe.each(['rdna3', 'vc4', 'spirv'])('a link of 0.1.0 for %s', (target) => {
  it('shows the pass and the stage that it showed, though the pipeline has changed', async () => {
    const { state, job, step } = await open(target);
    expect([job.target, job.pipeline, step]).toEqual([target, undefined, 'opt-peephole-select#1']);
    expect([state.stage, openFileOf(state).name]).toEqual(['vertex', 'a.vert']);
  });

  it('keeps its edits of the pipeline', async () => {
    const { entries, step } = await open(`${target} edited`);
    expect(pipelineText(entries)).toContain('opt-cse, opt-dead-cf, opt-dce, opt-peephole-select');
    expect(allEntries(entries).filter(({ off }) => off)).toEqual([{ id: 'opt-if#1', pass: 'opt-if', off: true }]);
    expect(step).toBe('opt-cse#1');
  });
});

it('tells files with one name apart, and finds the pass that took over from another', async () => {
  const { state, step } = await open('merged pass');
  expect(state.sources.map(({ name, stage }) => `${name} ${stage}`)).toEqual([
    'main.glsl vertex',
    'main-2.glsl fragment',
  ]);
  expect(step).toBe('opt-simplify#2');
});
