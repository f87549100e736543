import { expect, it } from 'vitest';
import { withinStack } from './stack.js';

const endless = () => endless() + 1;

it('refuses an overflow, also where another error wraps it', () => {
  const wrapping = () => {
    try {
      endless();
    } catch (cause) {
      throw new Error('crashed', { cause });
    }
  };
  for (const walk of [endless, wrapping]) expect(() => withinStack(walk)).toThrow('nests too deeply');
});

it('lets bugs through', () => {
  expect(() => withinStack(() => null.field)).toThrow(TypeError);
  expect(() => withinStack(() => [1].map(undefined))).toThrow(TypeError);
  expect(() => withinStack(() => Array(-1))).toThrow(RangeError);
  expect(() => withinStack(endless, () => undefined)).toThrow(RangeError);
});
