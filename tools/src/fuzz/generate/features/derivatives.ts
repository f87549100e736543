import { numericType } from '@tepui/core';
import { Expressions, type Place } from '../expressions.js';
import { hashed, type Feature, type Site } from './feature.js';

/**
 * Derivatives among discards. Their operands come only from `unchanging`, since nothing says what a discarded
 * invocation's variables hold. They are fine ones, since a coarse one may come from either pair of pixels.
 */
export function derivatives({ random, traits, expressions }: Site, unchanging: readonly Place[]): Feature {
  const operands = new Expressions(random, traits);
  operands.places.push(...unchanging);
  const derive = () => {
    const name = random.pick(['dFdxFine', 'dFdyFine', 'fwidthFine']);
    return { text: hashed(`int(${name}(${operands.of(numericType('float'))}))`) };
  };
  const discard = () => ({ text: `if (((${expressions.of(numericType('int'))} + given.z) & 3) == 1) discard;` });
  return { steps: [discard, derive, derive] };
}
