import { expect, it } from 'vitest';
import { escapeForMake, hexWords } from './formats.js';

it.each([
  ['a b/c#$.h', 'a\\ b/c\\#$$.h'],
  ['C:\\a\\b.h', 'C:\\a\\b.h'],
  ['a:b.h', 'a\\:b.h'],
  ['a\\ b', 'a\\\\\\ b'],
])('escapes %s for Make', (file, escaped) => expect(escapeForMake(file)).toBe(escaped));

it('refuses a name that would start another rule', () => {
  expect(() => escapeForMake('a\nb')).toThrow('line break');
});

it('prints little-endian words, from any offset', () => {
  const code = Uint8Array.of(9, 3, 2, 35, 7, 1, 0, 0, 0, 255, 255, 255, 255).subarray(1);
  expect(hexWords(code, 2, '\t')).toBe('\t0x07230203,0x00000001,\n\t0xffffffff');
});
