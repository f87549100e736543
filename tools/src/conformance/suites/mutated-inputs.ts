import { withReaders } from '../../fuzz/mutate/command.js';
import { formats, mutator } from '../../fuzz/mutate/formats.js';
import { times } from '../../fuzz/random.js';
import type { CaseResult, Suite } from '../suite.js';

/** A fixed slice of `npm run fuzz -- mutate`. */
export const mutatedInputs: Suite = {
  name: 'mutated-inputs',
  run: ({ sample }) =>
    withReaders(async (readers) => {
      const mutantOf = mutator(formats);
      const results: CaseResult[] = [];
      // Formats take turns in rounds of twenty seeds, so a step that is prime to that reaches all of them.
      for (const seed of sample(times(16_500, Number), 11)) {
        const job = mutantOf(seed);
        const outcome = await readers.call('read', job);
        results.push({
          name: `${job.format}/${seed}`,
          failure: outcome.kind === 'fault' ? outcome.message : undefined,
        });
      }
      return results;
    }),
};
