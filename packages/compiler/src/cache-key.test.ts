import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { digestOfClone } from './build-id.js';
import { cacheKey } from './index.js';

/** Which of the headers the key depends on. */
function headersInKey(body, options) {
  const keyWith = (changed) =>
    cacheKey({
      ...options,
      sources: [{ name: 'a.frag', text: `#version 450\n${body}\nvoid main() {}` }],
      include: (name) => ({ name, text: name === changed ? '// changed' : '' }),
    });
  return ['a.h', 'b.h'].filter((name) => keyWith(name) !== keyWith());
}

const byApi = '#ifdef VULKAN\n#include "a.h"\n#else\n#include "b.h"\n#endif\n';

it.each([
  ['#inc\\\nlude "a.h"', {}, ['a.h']],
  ['#include H\n#if 0\n#include "a.h"\n#endif', { defines: { H: '"b.h"' } }, ['b.h']],
  [byApi, { api: 'vulkan' }, ['a.h']],
  [byApi, { api: 'opengl' }, ['b.h']],
  [`${byApi}uniform float loose;`, {}, expect.arrayContaining(['b.h'])],
  [`${byApi}layout(push_constant) uniform P { float p; };`, {}, expect.arrayContaining(['a.h'])],
])('covers what %j includes', (body, options, headers) => {
  expect(headersInKey(body, options)).toEqual(headers);
});

it('depends on which included files are one, and not on their ids', () => {
  const sources = [{ name: 'a.frag', text: '#include "a"\n#include "b"\n' }];
  const keyWith = (ids) => cacheKey({ sources, include: (name) => ({ name, text: '#pragma once', id: ids[name] }) });
  expect(keyWith({ a: '1', b: '2' })).toBe(keyWith({ a: '3', b: '4' }));
  expect(keyWith({ a: '1', b: '2' })).not.toBe(keyWith({ a: '1', b: '1' }));
});

it('is the same from the source as from its build', async () => {
  const options = { sources: [{ name: 'a.frag', text: '' }] };
  const built = await import(new URL('../dist/index.js', import.meta.url).href);
  expect(built.cacheKey(options), 'is dist/ stale?').toBe(cacheKey(options));
});

it("names a build by the compiler's source alone", () => {
  const digestWith = (changes) => {
    const root = mkdtempSync(join(tmpdir(), 'tepui-clone-'));
    onTestFinished(() => rmSync(root, { recursive: true }));
    const files = {
      'tools/src/build/bundle.ts': '',
      'packages/compiler/package.json': '{ "version": "1", "peerDependencies": { "@tepui/nir": "1" } }',
      'packages/compiler/src/index.ts': '',
      'packages/nir/package.json': '{ "version": "1" }',
      'packages/nir/src/ops/add.ts': 'a + b\n',
      ...changes,
    };
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), text);
    }
    return digestOfClone(pathToFileURL(`${root}/`));
  };
  const beside = {
    'packages/nir/src/ops/add.ts': 'a + b\r\n',
    'packages/nir/src/add.test.ts': '',
    'packages/cli/src/index.ts': '',
  };
  expect(digestWith(beside)).toBe(digestWith({}));
  expect(digestWith({ 'packages/nir/src/ops/add.ts': 'a - b\n' })).not.toBe(digestWith({}));
  expect(digestWith({ 'tools/src/build/bundle.ts': 'minify' })).not.toBe(digestWith({}));
});
