import { checkSeed } from '../../fuzz/generate/compare.js';
import { outsideRoutes } from '../../fuzz/generate/outside-routes.js';
import { times } from '../../fuzz/generate/random.js';
import { ownRoutes } from '../../fuzz/generate/routes.js';
import { attempt, type Suite } from '../suite.js';

/** A fixed slice of `npm run fuzz -- generate --outside --validate`. */
export const generatedPrograms: Suite = {
  name: 'generated-programs',
  run({ scratch, sample }) {
    const routes = [...ownRoutes(true), ...outsideRoutes(scratch)];
    const seeds = times(200, (index) => index + 1);
    return sample(seeds, 10).map((seed) =>
      attempt(`seed ${seed}`, () => {
        const first = checkSeed(seed, routes).at(0);
        if (first) throw new Error(`${first.route.name}: ${first.message}`);
      }),
    );
  },
};
