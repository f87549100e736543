import { printShader } from '@tepui/nir';
import { expect, test } from 'vitest';
import * as passes from '../index.js';
import { shaderOf, transform } from '../test-support/run-pass.js';

/** `@apply` branches on what `@mode` gives, which is a constant only once that is inlined. */
const functions = `
  function @mode(@result: int) {
    %result = deref_var @result
    %one:32 = const 1
    store_deref %result, %one
  }
  function @apply(@p: int) {
    var local @m: int
    %p = deref_var @p
    %m = deref_var @m
    call @mode, %m
    %mode:32 = load_deref %m
    %one:32 = const 1
    %isOne:1 = ieq %mode, %one
    %x:32 = load_deref %p
    if %isOne {
      %sum:32 = iadd %x, %x
      store_deref %p, %sum
    } else {
      %product:32 = imul %x, %x
      store_deref %p, %product
    }
  }`;

const body = `
  var local @x: int
  %x = deref_var @x
  store_deref %x, %i
  call @apply, %x
  call @apply, %x
  %r:32 = load_deref %x
  store_deref %out, %r`;

function textAfter(steps) {
  const shader = shaderOf(body, { functions });
  transform(steps, shader);
  return printShader(shader);
}

test('a branch that a callee decides is never copied', () => {
  const text = textAfter([passes.optCallees({ minGrowth: 0 }), passes.inlineFunctions()]);
  expect(text.match(/iadd/g)).toHaveLength(2);
  expect(text).not.toMatch(/imul|\bif\b/);
});

test('a shader that inlining hardly grows is left alone', () => {
  expect(textAfter([passes.optCallees()])).toBe(textAfter([]));
});
