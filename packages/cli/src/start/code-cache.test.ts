import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { expect, it } from 'vitest';
import { bin, commandFolder } from '../test-support/command.js';
import { CodeCache } from './code-cache.js';

const { folder, save } = commandFolder();

function cacheIn(name) {
  const cache = join(folder, name);
  const load = (value = 1) => {
    save(`${name}.js`, `(() => ${value})`);
    const script = new CodeCache({ folder: cache }).compile(join(folder, `${name}.js`));
    return { value: script.runInThisContext()(), isCached: script.cachedDataRejected === false };
  };
  return { cache, load, file: () => join(cache, readdirSync(cache)[0]) };
}

const [miss, hit] = [false, true].map((isCached) => ({ value: 1, isCached }));

it('serves a script again, but not another of the same length', () => {
  const { load, file } = cacheIn('plain');
  expect([load(), load()]).toEqual([miss, hit]);
  expect(statSync(file()).mode & 0o777).toBe(0o600);
  expect(load(2)).toEqual({ value: 2, isCached: false });
});

const changes = {
  'has a wrong byte': (file) =>
    writeFileSync(
      file,
      readFileSync(file).map((byte, at) => (at === 100 ? ~byte : byte)),
    ),
  'is empty': (file) => writeFileSync(file, ''),
  'others can write': (file) => chmodSync(file, 0o660),
};

it.each(Object.keys(changes))('replaces a file that %s', (change) => {
  const { load, file } = cacheIn(change);
  load();
  changes[change](file());
  expect([load(), load()]).toEqual([miss, hit]);
});

it('does not use a folder that others can write, or one below it', () => {
  for (const name of ['open', 'open/below']) {
    mkdirSync(join(folder, name), { mode: 0o700 });
    chmodSync(join(folder, 'open'), 0o777);
    const { cache, load } = cacheIn(name);
    expect([load(), load(), readdirSync(cache)]).toEqual([miss, miss, []]);
  }
});

it('gives the same code from the modules, from the scripts and from their bytecode', () => {
  const shader = join(import.meta.dirname, '../../../../examples/histogram.comp');
  const env = { ...process.env, HOME: folder, XDG_CACHE_HOME: join(folder, 'user') };
  const run = (...flags) => spawnSync(process.execPath, [...flags, bin, 'compile', shader], { env, encoding: 'utf8' });
  const { stdout } = run('--enable-source-maps');
  const expected = { stdout, stderr: '', status: 0 };
  expect(stdout).toContain('s_endpgm');
  expect([run(), run()]).toMatchObject([expected, expected]);
  expect(readdirSync(folder, { recursive: true }).join()).toMatch(/tepui\/v8\/tepui-script\.js.*\.bytecode/);
});
