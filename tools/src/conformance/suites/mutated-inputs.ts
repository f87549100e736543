import { formats } from '../../fuzz/mutate/formats.js';
import { mutant, tryInput } from '../../fuzz/mutate/trial.js';
import type { Suite } from '../suite.js';

/** Damaged files of each format give a result or a diagnostic. */
export const mutatedInputs: Suite = {
  name: 'mutated-inputs',
  run: ({ sample }) =>
    formats.flatMap((format) => {
      const samples = format.samples();
      return sample([...Array(2000).keys()], 20).map((seed) => ({
        name: `${format.name}/${seed}`,
        failure: tryInput(format, mutant(samples, seed)).fault,
      }));
    }),
};
