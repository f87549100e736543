import { describe, expect, it } from 'vitest';
import * as passes from '../index.js';
import { outlineAfter, runSteps, bodyOf, shaderOf } from '../test-support/run-pass.js';

/** Each lane has sixteen bytes of its own in `%buffer`, at `%at0` to `%at12`. `%other` is another binding. */
const withAddresses = (lines) => `
  %k:32x4 = const 0, 4, 8, 12
  %zero:32 = const 0
  %size:32 = const 16
  %buffer:32 = resource_index %zero {resource=storage-buffer}
  %other:32 = resource_index %zero {binding=1, resource=storage-buffer}
  %lane:32 = load_subgroup_invocation
  %at0:32 = imul %lane, %size
  %at4:32 = iadd %at0, %k.y
  %at8:32 = iadd %at0, %k.z
  %at12:32 = iadd %at0, %k.w
  ${lines}`;

const accessesAfter = (pass, lines) =>
  outlineAfter([pass, passes.optDce()], withAddresses(lines))
    .match(/\w*ssbo\w*|barrier/g)
    .join(' ');

describe('opt-forward-memory', () => {
  const reloading = (between, access = '') =>
    `store_ssbo %v, %buffer, %at0 {writeMask=15, access=[${access}]}\n${between}\n%r:32 = load_ssbo %buffer, %at8 {access=[${access}]}\nstore_deref %out, %r`;

  it.each([
    ['nothing', '', 'store_ssbo'],
    ['a store beside it', 'store_ssbo %i, %buffer, %at4', 'store_ssbo store_ssbo load_ssbo'],
    ['a store over it', 'store_ssbo %i, %buffer, %at8', 'store_ssbo store_ssbo'],
    [
      'a branch that stores',
      '%c:1 = ilt %i, %j\nif %c {\nstore_ssbo %i, %buffer, %at8\n}',
      'store_ssbo store_ssbo load_ssbo',
    ],
    ['a branch that does not', '%c:1 = ilt %i, %j\nif %c {\n}', 'store_ssbo'],
    ['an atomic', '%o:32 = ssbo_atomic %buffer, %at8, %i', 'store_ssbo ssbo_atomic load_ssbo'],
    ['a barrier', 'barrier', 'store_ssbo barrier load_ssbo'],
    ['a store to another binding', 'store_ssbo %i, %other, %at8', 'store_ssbo store_ssbo load_ssbo'],
  ])('with %s between a store and a load', (_, between, expected) => {
    expect(accessesAfter(passes.optForwardMemory(), reloading(between))).toBe(expected);
  });

  it('trusts restrict, and leaves coherent memory', () => {
    const elsewhere = `store_ssbo %i, %other, %at8 {access=[restrict]}`;
    expect(accessesAfter(passes.optForwardMemory(), reloading(elsewhere, 'restrict'))).toBe('store_ssbo store_ssbo');
    expect(accessesAfter(passes.optForwardMemory(), reloading('', 'coherent'))).toBe('store_ssbo load_ssbo');
  });
});

describe('opt-vectorize-memory', () => {
  const merge = passes.optVectorizeMemory();
  const loads = (between) =>
    `%x:32 = load_ssbo %buffer, %at8\n${between}\n%y:32 = load_ssbo %buffer, %at4\n%r:32 = isub %x, %y\nstore_deref %out, %r`;
  const stores = (between) => `store_ssbo %i, %buffer, %at4\n${between}\nstore_ssbo %j, %buffer, %at0`;

  it('merges loads, unless the one that moves would miss a store', () => {
    expect(accessesAfter(merge, loads(''))).toBe('load_ssbo');
    expect(accessesAfter(merge, loads('store_ssbo %i, %buffer, %at8'))).toBe('load_ssbo store_ssbo');
    expect(accessesAfter(merge, loads('store_ssbo %i, %buffer, %at4'))).toBe('load_ssbo store_ssbo load_ssbo');
  });

  it('merges stores, unless a load needs the first', () => {
    expect(accessesAfter(merge, stores('store_ssbo %a, %buffer, %at4'))).toBe('store_ssbo');
    expect(accessesAfter(merge, stores('%r:32 = load_ssbo %buffer, %at4\nstore_deref %out, %r'))).toBe(
      'store_ssbo load_ssbo store_ssbo',
    );
  });

  it('steps back through the base, not through a negative offset', () => {
    const shader = shaderOf('%zero:32 = const 0\nstore_scratch %i, %zero {base=4}\nstore_scratch %j, %zero {base=8}');
    expect(bodyOf(runSteps(merge, shader))).toMatch(
      /(%\d+):32 = const 0\n[^]*store_scratch %\d+, \1 {(?=.*base=4).*writeMask=3/,
    );
  });
});

describe('opt-access', () => {
  const marked = (lines) =>
    bodyOf(runSteps(passes.optAccess(), shaderOf(withAddresses(`%r:32 = load_ssbo %buffer, %at0\n${lines}`))));

  it('marks loads only where no buffer is written', () => {
    expect(marked('store_deref %out, %r')).toContain('access=[restrict, readonly]');
    expect(marked('store_ssbo %r, %other, %at0')).not.toContain('readonly');
  });
});
