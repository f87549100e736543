import { features, validateShader } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import * as passes from './index.js';
import { randomShader } from './test-support/random-shader.js';
import { behaviourOf, outlineAfter, runSteps, shaderOf } from './test-support/run-pass.js';

const scalarize = [passes.lowerIndirectDerefs(), passes.lowerAluToScalar(), passes.lowerPhisToScalar()];
const stages = [
  passes.prepare(),
  passes.optimize(),
  [...scalarize, ...passes.optimize(), ...passes.optimizeLate(), passes.convertToLcssa()],
];

describe('the presets', () => {
  it.each(Array.from({ length: 40 }, (_, seed) => seed))('keep what random program %i does', (seed) => {
    const shader = randomShader(seed);
    const expected = behaviourOf(shader);
    for (const steps of stages) expect(behaviourOf(runSteps(steps, shader))).toEqual(expected);
    expect(features.derefs.local.presentIn(shader)).toBe(false);
  });

  it('settle long chains within the cap on rounds', () => {
    const links = Array.from(
      { length: 300 },
      (_, n) => `
      %c${n}:1 = ult %k${n}, %big
      if %c${n} {
        b${2 * n}:
        %t${n}:32 = iadd %k${n}, %one
      } else {
        b${2 * n + 1}:
        store_deref %out, %i
      }
      %k${n + 1}:32 = phi b${2 * n}: %t${n}, b${2 * n + 1}: %i
      %u${n}:32 = iadd %s${n}, %one
      %s${n + 1}:32 = iadd %u${n}, %j`,
    );
    const body = `%one:32 = const 1\n%big:32 = const 999\n%k0:32 = const 0\n%s0:32 = mov %i${links.join('')}
      %r:32 = iadd %k300, %s300\nstore_deref %out, %r`;
    expect(outlineAfter(passes.optimize(), body)).toBe(Array(301).fill('iadd').join(' '));
  });

  it('take a thousand nested branches', () => {
    const level = (n) => `%k${n}:32 = const ${n}\n%c${n}:1 = ilt %k${n}, %i\nif %c${n} {\nstore_deref %out, %k${n}\n`;
    const shader = shaderOf(Array.from({ length: 1000 }, (_, n) => level(n)).join('') + '}\n'.repeat(1000));
    const expected = behaviourOf(shader);
    validateShader(runSteps(stages.flat(), shader));
    expect(behaviourOf(shader)).toEqual(expected);
  });
});
