import { expect, test } from 'vitest';
import { drawBothWays } from './test-support/draw-both-ways.js';
import { randomFragmentShader } from './test-support/random-fragment.js';

test.each(Array.from({ length: 20 }, (_, seed) => seed))(
  'random fragment shader %i draws as on the interpreter',
  (seed) => {
    for (const waveSize of [32, 64]) {
      const { expected, actual } = drawBothWays(randomFragmentShader(seed), seed % 4 !== 3, waveSize);
      expect(actual).toBe(expected);
    }
  },
);
