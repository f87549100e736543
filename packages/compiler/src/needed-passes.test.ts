import { dropPass, repeat } from '@tepui/core';
import { describe, expect, it } from 'vitest';
import { compile, everything } from './compile.js';
import { demandingPrograms } from './test-support/demanding-programs.js';

/** Without these, the code is slower, or an error comes later. Every other pass that does anything must be claimed. */
const optional = {
  all: /^opt-|^link-(pack-)?varyings$|^remove-dead-variables$|^lower-constant-division$/,
  rdna3: /^lower-(vars-to-ssa|phis-to-scalar|constant-tables)$/,
  i965: /^lower-(vars-to-ssa|constant-tables)$/,
  spirv: /^lower-(vars-to-ssa|global-vars-to-local)$|^restore-initializers$/,
};

const passesOf = (steps) => steps.flatMap((step) => (step.repeat ? passesOf(step.repeat) : step));
/** Each run of a pass becomes an object of its own, so that one can be left out. */
const distinct = (steps) => steps.map((step) => (step.repeat ? repeat(...distinct(step.repeat)) : { ...step }));
const without = (steps, pass) =>
  steps.flatMap((step) => (step.repeat ? repeat(...without(step.repeat, pass)) : step === pass ? [] : step));

function errorOf(options) {
  try {
    return void compile(options);
  } catch (error) {
    return error;
  }
}

/** The programs that the target takes, each with the passes that change it. */
function casesFor(target, steps) {
  return Object.entries(demandingPrograms).flatMap(([title, files]) => {
    const sources = Object.entries(files).map(([name, text]) => ({ name, text }));
    const options = { sources, target, separable: sources.length === 1 };
    const busy = new Set();
    const aroundPass = (pass, _, run) => run() && Boolean(busy.add(pass));
    const error = errorOf({ ...options, passes: steps, aroundPass });
    if (error) expect(error.diagnostics?.[0].cause, error.message).toMatch(/unsupported|limit/);
    return error ? [] : { title, options, busy };
  });
}

const isRefusal = (error) => /^error: impossible pipeline/.test(error?.message);

const pipelines = everything.targets
  .filter(({ name }) => name !== 'nir')
  .flatMap((target) => [false, true].map((optimize) => ({ name: target.name, target, optimize })));

describe.each(pipelines)('the $name target, with optimize $optimize', ({ target, optimize }) => {
  const steps = distinct(target.pipeline({}, { optimize }));
  const cases = casesFor(target, steps);

  it('refuses a pipeline that lacks a pass which the program needs', () => {
    expect(cases.length).toBeGreaterThan(1);
    const unclaimed = cases.flatMap(({ title, options, busy }) =>
      [...new Set([...busy].map(({ name }) => name))]
        .filter((name) => !optional.all.test(name) && !optional[target.name]?.test(name))
        .filter((name) => !isRefusal(errorOf({ ...options, passes: dropPass(steps, name) })))
        .map((name) => `${name}, for ${title}`),
    );
    expect(unclaimed).toEqual([]);
  });

  it('never blames the source, whichever step is switched off', () => {
    const blamed = cases.flatMap(({ title, options, busy }) =>
      passesOf(steps).flatMap((pass, index) => {
        const error = busy.has(pass) ? errorOf({ ...options, passes: without(steps, pass) }) : undefined;
        return error && !isRefusal(error) ? `${pass.name} at ${index}, for ${title}: ${error.message}` : [];
      }),
    );
    expect(blamed).toEqual([]);
  });
});

it('takes a pipeline that leaves a need unmet, for a program without that need', () => {
  const passes = dropPass(everything.targets[0].pipeline({}, { optimize: true }), 'lower-discards');
  const errorFor = (statement) => {
    const text = `varying float x; void main() { ${statement} gl_FragColor = vec4(dFdx(x)); }`;
    return errorOf({ sources: [{ name: 'a.frag', text }], passes, separable: true })?.message;
  };
  expect(errorFor('')).toBeUndefined();
  expect(errorFor('if (x < 0.0) discard;')).toMatch(/which this program has\nnote: add 'lower-discards' before/);
});

describe('without rdna3-choose-wave-size', () => {
  const targetOptions = { waveSize: 64 };
  const passes = dropPass(everything.targets[0].pipeline(targetOptions, { optimize: true }), 'rdna3-choose-wave-size');
  const vertex = { name: 'a.vert', text: '#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); }' };
  const text = `#version 450
    layout(points) in; layout(points, max_vertices = 4) out;
    void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }`;

  it('a group runs in the waves for which its lanes were numbered', () => {
    const [{ launch }] = compile({ sources: [vertex, { name: 'a.geom', text }], passes, targetOptions }).shaders;
    expect(launch.waveSize).toBe(32);
  });

  it('the pipeline is refused if one of two merged stages requires a size', () => {
    const sources = [vertex, { name: 'a.geom', text, subgroupSize: 64 }];
    expect(errorOf({ sources, passes, targetOptions })?.message).toMatch(/add 'rdna3-choose-wave-size'/);
  });
});
