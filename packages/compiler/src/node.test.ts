import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { compile } from './index.js';
import { includeFrom } from './node.js';

const folder = mkdtempSync(join(tmpdir(), 'tepui-include-'));
afterAll(() => rmSync(folder, { recursive: true }));
const at = (name) => join(folder, name);
mkdirSync(at('lib'));
writeFileSync(at('near.h'), '#include <far.h>\n#include <far.h>\n');
writeFileSync(at('far.h'), '#error angle brackets do not look here\n');
writeFileSync(at('lib/far.h'), '\ufeff#pragma once\nconst int far = 1;\n', 'utf16le');
const text = '#version 450\n#include "near.h"\n#if 0\n#include "unread.h"\n#endif\nvoid main() { far; }';
const sources = [{ name: at('a.vert'), text }];

it('finds included files, and the program names each once', () => {
  const { includedFiles } = compile({ sources, include: includeFrom([at('lib')]) });
  expect(includedFiles).toEqual([at('near.h'), at('lib/far.h')]);
});

it('can be confined to its folders', () => {
  const include = includeFrom([at('lib')], { confined: true });
  expect(() => compile({ sources, include })).toThrow("cannot find the included file 'near.h'");
});

it('refuses a misspelt option', () => {
  expect(() => includeFrom([], { confine: true })).toThrow("did you mean 'confined'?");
});
