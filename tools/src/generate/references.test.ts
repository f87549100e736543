import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { root } from '../build/packages.js';
import { references } from './references.js';

it.each(Object.entries(references))('%s is what `npm run docs` writes', (file, text) => {
  expect(readFileSync(join(root, file), 'utf8')).toBe(text());
});
