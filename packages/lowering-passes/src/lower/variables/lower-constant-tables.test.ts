import { parseShader, printShader } from '@tepui/nir';
import { expect, it } from 'vitest';
import * as passes from '../../index.js';
import { behaviourOf, outlineOf, runSteps, shaderOf, transform } from '../../test-support/run-pass.js';

/** Fills a local array with `entries`, does `more`, and reads it at an index that is in range. */
function reading(entries, { more = '', type = 'uint', bits = 32, index = 'umod %i, %length' } = {}) {
  const stores = entries.map(
    (entry, n) =>
      `%n${n}:32 = const ${n}\n%e${n}:${bits} = const ${entry}\n%d${n} = deref_array %t, %n${n}\nstore_deref %d${n}, %e${n}`,
  );
  return shaderOf(`var local @t: [${entries.length}]${type}
    %t = deref_var @t
    ${stores.join('\n')}
    ${more}
    %length:32 = const ${entries.length}
    %index:32 = ${index}
    %d = deref_array %t, %index
    %r:${bits} = load_deref %d
    %word:32 = u2u32 %r
    store_deref %out, %word`);
}

const steps = (options) => [passes.lowerConstantTables(options), passes.optDce(), passes.removeDeadVariables()];
const large = Array.from({ length: 20 }, (_, n) => 1000 + n);

it('reads a large table from constant data, which NIR text keeps', () => {
  const shader = reading(large);
  expect(outlineOf(transform(steps(), shader))).toBe('umod umin imul load_constant u2u32');
  expect(shader.info.constantData).toEqual(large);
  expect(behaviourOf(parseShader(printShader(shader)))).toEqual(behaviourOf(reading(large)));
});

it.each([
  ['uint8_t', 8, 0x67666564, 8],
  ['uint16_t', 16, 0x650064, 12],
  ['uint64_t', 64, 100, 40],
])('packs a table of %s', (type, bits, firstWord, words) => {
  const shader = reading(
    large.map((entry) => entry - 900),
    { type, bits },
  );
  transform(steps(), shader);
  expect([shader.info.constantData[0], shader.info.constantData.length]).toEqual([firstWord, words]);
});

it('shifts a few small integers out of a constant, with or without constant data', () => {
  const shader = reading([3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8]);
  expect(outlineOf(transform(steps({ inMemory: false }), shader))).toMatch(/ushr iand u2u32$/);
  expect(shader.info.constantData).toBeUndefined();
});

it.each([[large], [[3, 1, 4, 1, 5]]])('clamps the index', (entries) => {
  const shader = reading(entries, { index: 'iadd %j, %length' });
  runSteps(steps(), shader);
  const results = behaviourOf(shader).outputs.map(([[word]]) => word);
  expect(new Set(results)).toEqual(new Set(entries.slice(-2)));
});

it.each([
  ['that holds a variable', large, 'store_deref %d3, %j', {}],
  ['in which an entry changes', large, 'store_deref %d3, %e4', {}],
  [
    'that is written at any index',
    large,
    '%at:32 = iand %j, %n7\n%any = deref_array %t, %at\nstore_deref %any, %e0',
    {},
  ],
  ['that a few selects can read', large.slice(0, 6), '', {}],
  ['for a target with no constant data', large, '', { inMemory: false }],
])('leaves an array %s', (_, entries, more, options) => {
  expect(outlineOf(transform(steps(options), reading(entries, { more })))).toMatch(/load_deref u2u32$/);
});
