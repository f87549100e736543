import { compile } from '@tepui/compiler';
import { createHash } from 'node:crypto';
import { sourceOf, type Input } from '../mutate/inputs.js';
import { guarded } from '../outcome.js';

/** Stands for all that a compilation gives: code, launch information, reflection and warnings. */
export const digest = guarded(({ input, target }: { input: Input; target: string }) => {
  const { shaders, reflection, warnings } = compile({ sources: [sourceOf(input)], separable: true, target });
  const hash = createHash('sha256').update(JSON.stringify([reflection, warnings]));
  for (const { code, launch } of shaders) hash.update(code).update(JSON.stringify(launch));
  return hash.digest('hex');
});

/** What is still held after a full collection, on the heap and in typed arrays. */
export const heldBytes = guarded(() => {
  // The second collection frees the buffers that the first found dead.
  for (let round = 0; round < 2; round++) gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
});
