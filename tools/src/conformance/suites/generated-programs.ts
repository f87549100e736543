import { compareSeeds, isOurFault, withCompiler } from '../../fuzz/generate/compare.js';
import { routes } from '../../fuzz/generate/routes.js';
import { times } from '../../fuzz/random.js';
import type { CaseResult, Suite } from '../suite.js';

/** A fixed slice of `npm run fuzz -- generate --outside --validate`. */
export const generatedPrograms: Suite = {
  name: 'generated-programs',
  run: ({ sample }) =>
    withCompiler({}, async (compiler) => {
      const seeds = sample(times(600, Number), 10);
      const results: CaseResult[] = [];
      for await (const { program, findings } of compareSeeds({ compiler, routes, validate: true }, seeds)) {
        const fault = findings.find(isOurFault);
        results.push({ name: `seed ${program.seed}`, failure: fault && `${fault.route.name}: ${fault.message ?? ''}` });
      }
      return results;
    }),
};
