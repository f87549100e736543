import { describe, expect, it } from 'vitest';
import { checkRules } from '../../testing/index.js';
import { optAlgebraicLate } from '../opt-algebraic-late.js';
import { generalRules } from '../opt-algebraic.js';
import { expansionRules } from './rules/expansion.js';

const check = (text, options) => checkRules({ rules: [text] }, options);

describe('each rule agrees with the opcode table', () => {
  // An undefined operand has no value to compare.
  it.each([...generalRules, ...optAlgebraicLate.rules].filter((text) => !text.includes(':undefined')))('%s', (text) =>
    check(text),
  );

  it.each(expansionRules)('%s', (text) =>
    check(text, { approximate: /^(fdiv|ffma|flrp|fmod|frem|fpow|fsqrt)/.test(text) }),
  );

  it.each(['fadd(a, 0.0) => a', 'fmul(a, 0.0) => 0.0 | nan inf', 'ishr(a, 1) => idiv(a, 2)'])('but not %s', (text) => {
    expect(() => check(text)).toThrow('became');
  });
});

describe('without fast math, a rule keeps what programs rely on', () => {
  it('rounds alike whatever else uses a value', () => {
    expect(generalRules.filter((text) => text.includes('rounding') && text.includes('!'))).toEqual([]);
  });

  it.each([
    'inot(flt(a, b)) => fge(a, b) | nan',
    'fmax(0.0, a:notNegative) => a | nan zero',
    'fadd(fneg(a), fadd(a, b)) => b | rounding',
    'fmul(fmul(a, #b), #c) => fmul(a, fmul(b, c)) | rounding',
  ])('unlike %s', (text) => {
    expect(() => check(text)).toThrow('became');
    check(text.replace(/\|.*/, '| fast'));
  });
});
