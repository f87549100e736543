/**
 * Nothing that a front end accepts may be lost in silence. An audit compiles one shader with an item and without it,
 * for every target, and sees what became of the difference.
 */
import { CompileError } from '@tepui/core';
import { expect } from 'vitest';
import { compile } from '../index.js';

export const targets = ['nir', 'rdna3', 'vc4', 'spirv'];

/** In a template, `«a»` stands for `a` or nothing, and `«a|b»` for `a` or `b`. */
function observe(name, template, side, options) {
  const text = template.replace(/«(.*?)»/gs, (_, choices) => choices.split('|')[side] ?? '');
  try {
    const { shaders, reflection, warnings } = compile({ sources: [{ name, text }], validate: true, ...options });
    const code = shaders.map((shader) => [shader.assembly(), shader.launch]);
    return { code, driver: reflection, warning: warnings.map(({ message }) => message), refused: false };
  } catch (error) {
    if (!(error instanceof CompileError) || error.diagnostics.at(-1).cause !== 'unsupported') throw error;
    return { refused: true };
  }
}

/**
 * `fates` says where the item must show: in the `code` or its launch information, in the reflection for the `driver`,
 * or in a `warning`. As in `code vc4:warning`, one target may differ, and there it may be `moot`. A target other than
 * `nir` and `spirv` may refuse the shader instead. What is `verbatim` changes SPIR-V, and the other targets refuse it.
 */
export function expectFate(name, template, fates, options) {
  const [usual, ...exceptions] = fates.split(' ');
  const fateOn = Object.fromEntries(exceptions.map((exception) => exception.split(':')));
  for (const target of targets) {
    const fate = fateOn[target] ?? usual;
    const [given, other] = [0, 1].map((side) => observe(name, template, side, { ...options, target }));
    if (fates === 'verbatim') {
      expect([given.refused, other.refused], target).toEqual([target !== 'spirv', other.refused && target !== 'spirv']);
      if (target === 'spirv') expect(given.code).not.toEqual(other.code);
      continue;
    }
    if (target === 'nir' || target === 'spirv') expect([given.refused, other.refused], target).toEqual([false, false]);
    if (given.refused || fate === 'moot') continue;
    expect(JSON.stringify(given[fate]) !== JSON.stringify(other[fate]), `the ${fate} on ${target} differs`).toBe(true);
  }
}
