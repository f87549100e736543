import { expect, it } from 'vitest';
import * as passes from '../../index.js';
import { outlineAfter } from '../../test-support/run-pass.js';

const after = (controls, factor = '%b') =>
  outlineAfter(
    [passes.lowerMediump(), passes.optSimplify()],
    `%large:32 = const 100000.0
    %product:32 = fmul %a, ${factor} {controls=[${controls}]}
    %sum:32 = fadd %product, %b {controls=[${controls}]}
    store_deref %out, %sum`,
  );

it('keeps a run of mediump arithmetic in halves', () => {
  expect(after('mediump')).toBe('f2f16 f2f16 fmul fadd f2f32');
});

it('leaves exact code, and a constant that no half can hold', () => {
  expect(after('mediump, exact')).toBe('fmul fadd');
  expect(after('mediump', '%large')).toMatch(/^fmul f2f16/);
});
