import { includeFrom } from '@tepui/compiler/node';
import { Buffer } from 'node:buffer';
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commandFolder } from '../test-support/command.js';
import { cached } from './cached.js';
import { cacheSettings } from './settings.js';
import { Store } from './store.js';

const { folder, save } = commandFolder();
const settingsFor = (name, mostBytes = 2 ** 30) => ({ folder: join(folder, name), mostBytes });
const entriesIn = (name) =>
  readdirSync(join(folder, name), { recursive: true }).map((path) => join(folder, name, path));
const filesIn = (name) => entriesIn(name).filter((path) => statSync(path).isFile());

/** Stands for the compiler: gives the texts of the headers that the source names, and which call this was. */
function cacheIn(name) {
  let calls = 0;
  const compile = async ({ sources: [{ name, text }], include }) => ({
    call: ++calls,
    headers: text ? text.split(' ').map((path) => include(path, name, false)?.text) : [],
  });
  return (options, variant = {}, more = {}) => cached({ ...settingsFor(name), ...more }, options, variant, compile);
}

describe('the key', () => {
  const sources = [{ name: 'a.frag', text: '' }];

  it('tells apart whatever could change the result', async () => {
    const ask = cacheIn('options');
    const values = [0, -0, NaN, Infinity, 1, 1n, '1', 'number 1', true, null, Buffer.from([1]), Buffer.from([2])];
    const cases = [
      [{ sources }],
      [{ sources }, { assembly: true }],
      [{ sources }, {}, { salt: 'edited' }],
      [{ sources: [{ name: 'b.frag', text: '' }] }],
      ...['1', '2'].map((version) => [{ sources, plugins: [{ name: 'acme', version }] }]),
      ...values.map((value) => [{ sources, specialization: { 0: value } }]),
    ];
    for (const round of [0, 1]) {
      for (const [index, args] of cases.entries())
        expect([round, (await ask(...args)).call]).toEqual([round, index + 1]);
    }
  });

  it('is not made for a plug-in with no version', async () => {
    const ask = cacheIn('plug-in');
    await ask({ sources, plugins: [{ name: 'acme' }] });
    expect((await ask({ sources, plugins: [{ name: 'acme' }] })).call).toBe(2);
  });

  it('follows headers that change, change back, hide others, appear and go', async () => {
    const ask = cacheIn('headers');
    const options = {
      sources: [{ name: join(folder, 'src/a.frag'), text: 'a.h b.h' }],
      include: includeFrom([join(folder, 'far')]),
    };
    const steps = [
      [() => save('far/a.h', 'one'), 1, ['one', undefined]],
      [() => save('far/a.h', 'two'), 2, ['two', undefined]],
      [() => save('far/a.h', 'one'), 1, ['one', undefined]],
      [() => save('src/a.h', 'near'), 3, ['near', undefined]],
      [() => save('far/b.h', 'new'), 4, ['near', 'new']],
      [() => rmSync(join(folder, 'src/a.h')), 5, ['one', 'new']],
    ];
    for (const [change, call, headers] of steps) {
      change();
      expect(await ask(options)).toEqual({ call, headers });
    }
  });
});

describe('the store', () => {
  const damages = {
    'a wrong byte': (file) => writeFileSync(file, readFileSync(file, 'utf8').replace(/(?<="metadata":".{5})./, '0')),
    'a short file': (file) => truncateSync(file, 100),
    'a lost file': (file) => rmSync(file),
  };

  it.each(Object.keys(damages))('misses after %s, and is mended', async (kind) => {
    const store = new Store(settingsFor(kind));
    await store.put('key', 'value');
    damages[kind](filesIn(kind).find((file) => file.includes('index-v')));
    expect(await store.get('key')).toBeUndefined();
    await store.put('key', 'value');
    expect(await store.get('key')).toBe('value');
  });

  it('does without a folder that cannot be written', async () => {
    save('a-file', '');
    const store = new Store(settingsFor('a-file/cache'));
    await store.put('key', 'value');
    expect(await store.get('key')).toBeUndefined();
  });

  it("stays within its limit, keeps what is in use, and leaves the user's files", async () => {
    const mostBytes = 400_000;
    const store = new Store(settingsFor('small', mostBytes));
    save('small/0/mine', 'mine');
    await store.put('in use', 'value');
    for (let index = 0; index < 30; index++) {
      await store.put(`key ${index}`, new Uint8Array(20_000).fill(index));
      expect(await store.get('in use')).toBe('value');
    }
    await store.put('too large', new Uint8Array(mostBytes));
    const onDisk = entriesIn('small').reduce((total, path) => total + 512 * statSync(path).blocks, 0);
    expect(onDisk).toBeLessThan(mostBytes);
    expect([await store.get('key 0'), (await store.get('key 29'))[0]]).toEqual([undefined, 29]);
    expect(filesIn('small')).toContain(join(folder, 'small/0/mine'));
  });

  it('gives no wrong value while writers race, and generations go', async () => {
    const work = async (writer) => {
      const store = new Store(settingsFor('race', 200_000));
      for (let index = writer; index < writer + 12; index++) {
        await store.put(`key ${index}`, index);
        expect([index, undefined]).toContain(await store.get(`key ${index}`));
      }
    };
    await Promise.all([0, 1, 2, 3].map(work));
  });
});

it('reads a size with its unit, and takes an empty name for no cache', () => {
  expect(cacheSettings({ cacheDir: 'c', cacheSize: '2m' })).toEqual({ folder: 'c', mostBytes: 2 ** 21 });
  expect(() => cacheSettings({ cacheDir: 'c', cacheSize: '500' })).toThrow("cannot be '500'");
  expect(cacheSettings({ cacheDir: '' })).toBeUndefined();
});
