import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { passReference, referencePath } from './pass-reference.js';

it('docs/pass-reference.md is what `npm run docs` writes', () => {
  expect(readFileSync(referencePath, 'utf8')).toBe(passReference());
});
