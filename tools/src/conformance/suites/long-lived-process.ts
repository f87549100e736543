import { soak } from '../../fuzz/soak/soak.js';
import type { Suite } from '../suite.js';

/** A fixed slice of `npm run fuzz -- soak`. */
export const longLivedProcess: Suite = {
  name: 'long-lived-process',
  async run() {
    const { problems } = await soak({ seed: 1, count: 1000, fresh: 5 });
    return [{ name: '1000 compilations', failure: problems.length > 0 ? problems.join('\n') : undefined }];
  },
};
