/** Programs that run on Ivy Bridge: piglit's, and generated ones. */
import { compare, isOurFault, withCompiler } from '../../fuzz/generate/compare.js';
import { generateProgram } from '../../fuzz/generate/program.js';
import { routes } from '../../fuzz/generate/routes.js';
import { times } from '../../fuzz/random.js';
import type { CaseResult, Suite } from '../suite.js';
import { runPiglit } from './piglit.js';

/** A third of `render` needs these, and is no case of the suite. Any other refusal is a failure, and is listed. */
const outOfScope = /the i965 target has no (64-bit values|storage images)/;

const piglit = Object.entries({ compute: 2, 'render-gl2': 23, render: 23 }).map(([set, every]): Suite => ({
  name: `piglit-${set}-i965`,
  run: async (context) =>
    (await runPiglit(context, set, every, { device: 'i965' })).filter(({ failure = '' }) => !outOfScope.test(failure)),
}));

const generated: Suite = {
  name: 'generated-programs-i965',
  run: ({ sample }) =>
    withCompiler({}, async (compiler) => {
      const comparison = { compiler, routes: routes.filter(({ device }) => device === 'i965'), validate: true };
      const results: CaseResult[] = [];
      for (const seed of sample(times(5000, Number), 167)) {
        const fault = (await compare(comparison, generateProgram(seed, { onlyWords: true }))).find(isOurFault);
        results.push({ name: `seed ${seed}`, failure: fault && `${fault.route.name}: ${fault.message ?? ''}` });
      }
      return results;
    }),
};

export const i965Programs = [...piglit, generated];
