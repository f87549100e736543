import { compile } from '@tepui/compiler';
import { describe, expect, it } from 'vitest';
import { changeLines, growthByStep, phasesOf, runsOf } from '../page/output/changes.js';
import { annotate, peakOf } from '../page/output/pressure.js';
import { examples } from '../state/examples.js';
import { allEntries, pipelineText, toggle } from '../state/pipeline.js';
import { targetNames } from '../state/state.js';
import { analyse } from './analyse.js';

const cases = examples
  .flatMap((example) => targetNames.map((target) => ({ ...example, target })))
  .filter(({ title, target }) => target !== 'vc4' || !title.includes('compute'));

it.each(cases)('lists for $title on $target the code that the compiler gives', ({ sources, target }) => {
  const { code, standard, diagnostics } = analyse({ sources, target }).report;
  expect(diagnostics).toEqual([]);
  for (const passes of [undefined, pipelineText(standard)]) {
    const { shaders } = compile({ sources, target, passes, separable: sources.length === 1 });
    expect(code.map(({ assembly }) => assembly)).toEqual(shaders.map((shader) => shader.assembly()));
  }
  for (const each of target === 'spirv' ? [] : code) {
    const [[file, counts]] = Object.entries(each.liveRegisters);
    expect([counts.length, annotate(each).instructionLines.length]).toEqual(
      Array(2).fill(each.statistics.instructions),
    );
    expect(peakOf(counts)).toBeLessThanOrEqual(each.statistics[file]);
    expect(counts.at(-1)).toBe(0);
  }
});

describe('for the first example', () => {
  const job = { sources: examples[0].sources, target: 'rdna3' };
  const { standard, traces } = analyse(job).report;
  const [trace] = traces;
  const entry = (name) => allEntries(standard).find(({ pass }) => pass === name);
  const shown = (name, whole) => changeLines(trace, runsOf(trace, entry(name)), whole);

  it('shows what a pass changed, and nothing for one that changed nothing', () => {
    const calls = shown('inline-functions', false).filter(({ text }) => /\bcall /.test(text));
    expect(calls.map(({ kind }) => kind)).toEqual(['removed']);
    expect(shown('specialize', false)).toEqual([]);
    expect(
      shown('specialize', true)
        .map(({ text }) => `${text}\n`)
        .join(''),
    ).toBe(trace.texts[0]);
  });

  it('accounts for every line that the passes and phases add or remove', () => {
    const total = [...growthByStep(trace).values()].reduce((sum, lines) => sum + lines);
    expect(total).toBe(trace.texts.at(-1).split('\n').length - trace.texts[0].split('\n').length);
  });

  it("tells the pipeline's faults from the source's", () => {
    const refused = analyse({ ...job, pipeline: toggle(standard, entry('inline-functions').id) }).report;
    expect(refused).toMatchObject({ diagnostics: [], refusal: { message: expect.stringMatching(/rejects 'calls'/) } });
    expect(analyse({ ...job, pipeline: [{ id: 0, pass: 'opt-magic' }] }).report.refusal.message).toMatch(
      /unknown pass/,
    );
    const broken = analyse({ ...job, sources: [{ name: 'a.frag', text: 'void main() { x; }' }] }).report;
    expect([broken.refusal, broken.diagnostics[0].location.column]).toEqual([undefined, 15]);
  });
});

describe("the back end's phases", () => {
  const traceFor = (target, more) => analyse({ sources: examples[0].sources, target, ...more }).report.traces.at(-1);
  const shown = (trace, phase) => changeLines(trace, runsOf(trace, phase), false);

  it('follow the passes', () => {
    const trace = traceFor('vc4');
    const phases = ['vc4-select', 'vc4-leave-ssa', 'vc4-schedule', 'vc4-assemble'];
    expect([phasesOf(trace), trace.runs.slice(-4).map(({ step }) => step)]).toEqual([phases, phases]);
  });

  it('show a new form of the code whole, and a change to it as a difference', () => {
    const trace = traceFor('vc4');
    const [heading, ...selected] = shown(trace, 'vc4-select');
    expect([heading.text, selected.filter(({ kind }) => kind)]).toEqual(['Written anew', []]);
    expect(selected.map(({ text }) => text)).toContain('  %0 = payload-a');
    const added = shown(trace, 'vc4-assemble').filter(({ kind }) => kind === 'added');
    expect(added.map(({ text }) => text).join()).toMatch(/thrend/);
    expect(shown(traceFor('spirv'), 'spirv-encode')).toEqual([]);
  });

  it('are shown even if no pass runs', () => {
    const sources = [{ name: 'a.nir', text: 'nir 1\nshader fragment vulkan\nfunction @main() {\n}' }];
    expect(shown(traceFor('spirv', { sources, pipeline: [] }), 'spirv-emit').at(-1).text).toMatch(/OpFunctionEnd/);
  });
});
