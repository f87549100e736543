import { describe, expect, it } from 'vitest';
import { optionChecker } from './check.js';

const check = optionChecker({
  'address?': 'count',
  'mode?': new Set(['fast', 'small']),
  'layouts?': [{ name: /^\w+$/, 'scale?': 'number' }],
});

describe('optionChecker', () => {
  it('accepts what fits', () => {
    expect(() => check({ address: 0xffffffff, mode: undefined, layouts: [{ name: 'a', scale: 0.5 }] })).not.toThrow();
  });

  it.each([
    [{ address: 2 ** 32 }, 'targetOptions.address must be a whole number'],
    [{ address: -1 }, 'targetOptions.address must be a whole number'],
    [{ adress: 1 }, "targetOptions has no 'adress'"],
    [{ mode: 'slow' }, 'targetOptions.mode must be one of fast, small'],
    [{ layouts: {} }, 'targetOptions.layouts must be a list'],
    [{ layouts: [{ name: 'a b' }] }, 'targetOptions.layouts[0].name must be of the form'],
    [{ layouts: [{ name: 'a', scale: '1' }] }, 'targetOptions.layouts[0].scale must be a number'],
  ])('refuses %j', (options, message) => {
    expect(() => check(options)).toThrow(message);
  });
});
