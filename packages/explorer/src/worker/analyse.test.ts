import { compile } from '@tepui/compiler';
import { describe, expect, it } from 'vitest';
import { annotate, countsByLine } from '../page/output/assembly.js';
import { changeLines, growthByStep, runsOf } from '../page/output/changes.js';
import { examples } from '../state/examples.js';
import { allEntries, pipelineText, toggle } from '../state/pipeline.js';
import { targetNames } from '../state/targets.js';
import { analyse } from './analyse.js';
import { readingOf } from './dialects.js';
import { targets } from './targets.js';

const cases = examples
  .flatMap((example) => targetNames.map((target) => ({ ...example, target })))
  .filter(({ title, target }) => !title.includes('compute') || targets[target].device({}).stages.includes('compute'));

it.each(cases)('lists for $title on $target the code that the compiler gives', ({ sources, target }) => {
  const { code, standard, diagnostics } = analyse({ sources, target }).report;
  expect(diagnostics).toEqual([]);
  for (const passes of [undefined, pipelineText(standard)]) {
    const { shaders } = compile({ ...readingOf(sources).options, target, passes });
    expect(code.map(({ statistics }) => statistics)).toEqual(shaders.map(({ statistics }) => statistics));
    if (target !== 'nir')
      expect(code.map(({ assembly }) => assembly)).toEqual(shaders.map((shader) => shader.assembly()));
  }
  for (const each of code) {
    const lists = [each.places, ...Object.values(each.liveRegisters ?? {})].filter(Boolean);
    for (const { length } of lists) expect(annotate(each).instructionLines).toHaveLength(length);
  }
});

const reportFor = (files, more) =>
  analyse({ sources: Object.entries(files).map(([name, text]) => ({ name, text })), target: 'rdna3', ...more }).report;

it('counts the instructions of each line, also in an included file and beside source text in a module', () => {
  const files = {
    'a.frag': '#version 450\n#include "f.h"\nin float x; out float y;\nvoid main() {\ny = f(x);\n}',
    'f.h': 'float f(float x) {\nreturn exp2(log2(x) + 1.5);\n}',
  };
  expect([...countsByLine(reportFor(files).code[0], 'f.h')]).toEqual([[2, 3]]);
  const { lines } = annotate(reportFor(files, { target: 'spirv', options: '{"debugInfo": true}' }).code[0]);
  expect(lines.find(({ text }) => text.includes('Log2')).places).toEqual([{ file: 'f.h', line: 2 }]);
});

it('passes on macros, fast math, the level and target options', () => {
  const files = { 'a.frag': 'varying float x; void main() { gl_FragColor = vec4(F(x) - x + float(B)); }' };
  const macros = `-DB "F(x)=(x + 0.0 * x)"`;
  const sizeWith = (more) => reportFor(files, { macros, ...more }).code[0].statistics.instructions;
  expect(sizeWith({ fastMath: true })).toBeLessThan(sizeWith());
  expect(sizeWith({ unoptimized: true })).toBeGreaterThan(sizeWith());
  const options = '{"waveSize": 64, "setLayouts": []}';
  const { standard } = reportFor(files, { macros });
  const [{ downloads }] = reportFor(files, { macros, options, pipeline: standard }).code;
  expect(JSON.parse(downloads.at(-1).data).launch.waveSize).toBe(64);
});

it.each([
  ['{', /must be a JSON object: /],
  ['[]', /must be a JSON object$/],
  ['{"wavesize": 64}', /wavesize/],
])('says what is wrong with the options %s, and keeps the list of passes', (options, message) => {
  const { diagnostics, standard, refusal } = reportFor({ 'a.frag': 'void main() {}' }, { options });
  expect([diagnostics[0].message, standard.length > 0, refusal]).toEqual([
    expect.stringMatching(message),
    true,
    undefined,
  ]);
});

it("places a back end's error, and shows the IR as far as it came", () => {
  const text = '#version 450\nlayout(push_constant) uniform P { vec4 p; };\nvoid main() {\n  gl_Position = p;\n}';
  const { diagnostics, failedAt, traces } = reportFor({ 'x/a.vert': text }, { target: 'vc4' });
  expect([diagnostics[0].location, failedAt]).toEqual([{ file: 'x/a.vert', line: 4, column: 3 }, 'vc4-refuse#1']);
  expect(traces[0].texts.at(-1)).toMatch(/load_push_constant/);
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
    expect(analyse({ ...job, pipeline: [{ id: 'x#1', pass: 'opt-magic' }] }).report.refusal.message).toMatch(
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
    expect([trace.phases, trace.runs.slice(-4).map(({ step }) => step)]).toEqual([phases, phases]);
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
