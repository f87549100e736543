import { formats } from '../../fuzz/mutate/formats.js';
import { mutant, tryInput } from '../../fuzz/mutate/trial.js';
import type { CaseResult, Suite } from '../suite.js';

/** Damaged files of each format give a result or a diagnostic. */
export const mutatedInputs: Suite = {
  name: 'mutated-inputs',
  async run({ sample }) {
    const results: CaseResult[] = [];
    for (const format of formats) {
      const samples = format.samples();
      for (const seed of sample([...Array(2000).keys()], 20)) {
        const { fault } = await tryInput(format, mutant(samples, seed));
        results.push({ name: `${format.name}/${seed}`, failure: fault });
      }
    }
    return results;
  },
};
