/** Passes compose: any order that the checker accepts is right, and `verify` blames none of ours. */
import { compile, passCatalogue } from '@tepui/compiler';
import { verify } from '@tepui/debug';
import { findTests, runTest } from '@tepui/shader-runner';
import { createNirDevice } from '@tepui/simulator';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { samplePipelines } from '../../bench/pipelines.js';
import { readKnownFailures } from '../known-failures.js';
import { attempt, type Suite } from '../suite.js';

/** These change what a program means, on purpose, need the driver's state, or are for a target's own use. */
const notGeneral =
  /^(rdna3-|vc4-|i965-|spirv-|remove-point-size|size-groups|link-primitive-id|lower-(blend|(int|bool)-to-float|clip-planes|frag-color|vertex-colors|window-coordinates|quad-primitive-id|texture-shadow|cube-maps))/;

/** These expect a NaN from `a * b - infinity`, and so that it is not fused, which a pipeline is free to do. */
const needsUnfused = /-nan-builtin-/;

const probe = [{ name: 'probe.frag', text: 'void main() {}' }];

/** Draws passes at random, and keeps each that the checker accepts after those before it. */
function randomPipeline(seed: number): string {
  const names = passCatalogue()
    .passes.map(({ passName }) => passName)
    .filter((name) => !notGeneral.test(name))
    .sort();
  const chosen: string[] = [];
  for (let state = seed * 7919 + 1, draws = 0; draws < 120; draws++) {
    state = (state * 48271) % 0x7fffffff;
    const name = names[state % names.length];
    const { failure } = attempt(name, () =>
      compile({ sources: probe, passes: [...chosen, name].join(), stopAt: 'nir' }),
    );
    if (failure === undefined) chosen.push(name);
  }
  return [...chosen, 'specialize'].join(', ');
}

const randomPipelines: Suite = {
  name: 'random-pipelines',
  run({ corpus, sample }) {
    const sets = ['compute', 'render-gl2', 'render', 'stages'];
    const known = new Set(sets.flatMap((set) => [...readKnownFailures(`piglit-${set}-nir`).keys()]));
    const all = findTests(sets.map((set) => join(corpus, 'piglit', set))).filter(
      (path) => !known.has(relative(corpus, path)) && !needsUnfused.test(path),
    );
    const tests = Array.from({ length: 200 }, (_, i) => all[Math.floor((i * all.length) / 200)]);
    const device = createNirDevice();
    return sample(
      Array.from({ length: 20 }, (_, seed) => seed),
      10,
    ).flatMap((seed) => {
      const passes = randomPipeline(seed);
      return tests.map((path) => {
        const { status, message = '' } = runTest(
          { name: path, text: readFileSync(path, 'utf8') },
          { device, passes, validate: true },
        );
        return {
          name: `${seed} ${relative(corpus, path)}`,
          failure: status === 'pass' ? undefined : `${message}\nwith ${passes}`,
        };
      });
    });
  },
};

const verifySamples: Suite = {
  name: 'verify-samples',
  run: ({ corpus, sample }) =>
    sample(samplePipelines(join(corpus, '..')), 24).map(({ name, sources }) =>
      attempt(name, () => {
        const { fault } = verify({ sources, api: 'vulkan' });
        if (fault) throw new Error(`'${fault.pass.name}' ${fault.problem}`);
      }),
    ),
};

export const pipelineSuites = [randomPipelines, verifySamples];
