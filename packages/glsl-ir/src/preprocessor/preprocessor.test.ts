import { describe, expect, it } from 'vitest';
import { preprocessGlsl } from '../index.js';
import { errorsOf } from '../test-support/diagnose.js';

const run = (text, options = {}) => preprocessGlsl({ name: 'a.vert', text }, options);
const words = (text, options) => run(text, options).replace(/\s+/g, '');

describe('macros', () => {
  // prettier-ignore
  it.each([
    ['an object', '#define A 1 + 2\nA * 3', '1+2*3'],
    ['nested arguments', '#define F(a, b) b a\nF((1, 2), F(3, 4))', '43(1,2)'],
    ['no recursion', '#define A A B\n#define B A\nA', 'AA'],
    ['a name that stays unexpanded in an argument', '#define A a A\n#define F(x) x\nF(A)', 'aA'],
    ['a function-like name with no call', '#define F(x) 1\nF + F\n(2)', 'F+1'],
    ['a call finished outside the macro', '#define F(x) [x]\n#define G F\nG(1)', '[1]'],
    ['pasting before expansion', '#define A 1\n#define AB 2\n#define C(x, y) x##y x\nC(A, B)', '21'],
    ['pasting empty arguments', '#define C(x, y, z) <x##y##z>\nC(,,) C(a,,b) C(,a,)', '<><ab><a>'],
    ['#undef', '#define A 1\n#undef A\nA', 'A'],
    ['the line of the use', '#define L __LINE__\n\nL', '3'],
    ['continued lines', '#define A 1 \\\n 2\nA __LI\\\nNE__ __LINE__', '1234'],
    ['#line before 3.30', '#line 10 4\n__LINE__ __FILE__', '114'],
    ['#line from 3.30 on', '#version 330\n#line 5 + 5\n__LINE__', '#version33010'],
    ['what the language defines', '#version 300 es\nGL_ES __VERSION__ GL_OES_sample_variables GL_ARB_gpu_shader5', '#version300es13001GL_ARB_gpu_shader5'],
  ])('handles %s', (_, text, expected) => expect(words(text)).toBe(expected));

  it('takes definitions from the caller', () => {
    expect(words('TWICE(N)', { defines: { N: '4', 'TWICE(x)': '2 * x' } })).toBe('2*4');
  });

  it('prints tokens so that they do not merge', () => {
    expect(run('#define M -\nM-x;')).toBe('- -x;\n');
  });
});

describe('conditions', () => {
  it.each([
    ['1 + 2 * 3 == 7 && -1 < 0', true],
    ['(1 << 40) >> 39 == 2', true],
    ['0x10 != 020', false],
    ['defined A && !defined(B)', true],
    ['0 && 1 / 0', false],
    ['UNDEFINED', false],
  ])('evaluates %s', (condition, holds) => {
    expect(words(`#define A\n#if ${condition}\nyes\n#else\nno\n#endif`)).toBe(holds ? 'yes' : 'no');
  });

  it('reads nothing but nesting in a skipped group', () => {
    expect(words("#if 0\n#if ((\n#bad ' $\n#else\na\n#endif\n/*\n#endif\n*/\n#elif 1\nb\n#elif 1/0\n#endif")).toBe('b');
  });

  it('finds the end of a skipped group past strings, comments and other directives', () => {
    const skipped = '#define A "/*"\nf("/*", a / b); // #endif\n#undef B /*\n#endif\n*/ #endif\n#\n#include';
    expect(words(`#if 0\n${skipped}\n \t/* c */ #else\na\n#endif`)).toBe('a');
  });
});

describe('includes', () => {
  it('knows a file with #pragma once by its id, or else by its name without dots', () => {
    const text = '#pragma once\nx';
    const twice = (first, second, id) =>
      words(`#include "${first}"\n#include "${second}"`, { include: (name) => ({ name, text, id: id?.(name) }) });
    expect(twice('lib/a.h', './lib/sub/..//a.h')).toBe('x');
    expect(twice('a.h', '../../a.h')).toBe('xx');
    expect(twice('a.h', '/a.h')).toBe('xx');
    expect(twice('a.h', 'link.h', () => 'one')).toBe('x');
    expect(twice('a.h', 'link/../a.h', (name) => name)).toBe('xx');
  });

  const files = { 'a.h': '#pragma once\na\n#include <dir//b.h>', 'dir//b.h': 'b' };
  const include = (name) => files[name] && { name, text: files[name] };

  it('reads each through the resolver', () => {
    expect(words('#define H "a.h"\n#include H\n#include "a.h"\nc', { include })).toBe('abc');
  });

  it('names a file that is missing', () => {
    const [error] = errorsOf(() => run('\n#include "c.h"', { include }));
    expect(error).toMatchObject({ message: "cannot find the included file 'c.h'", location: { line: 2, column: 10 } });
  });
});

it.each([
  ['#if 1', "has no '#endif'"],
  ['#endif', "without '#if'"],
  ['#if 1\n#else\n#elif 1\n#endif', "after '#else'"],
  ['#if 1 2\n#endif', "unexpected '2'"],
  ['#if 1 % 0\n#endif', 'division by zero'],
  ['#version 100\n#if A\n#endif', 'not a macro'],
  ['#define A 1\n#define A 2', 'redefined'],
  ['#define GL_A', 'reserved'],
  ['#undef __LINE__', 'built in'],
  ['#define F(a, a)', 'duplicate macro parameter'],
  ['#define F(a) #a', "no operator '#'"],
  ['#define F(a) a\nF(1, 2)', 'takes 1 argument'],
  ['#define F(a) a\nF(1', 'not closed'],
  ['#define F(a) a##+\nF(1)', 'does not give one token'],
  ['#error out of cheese', '#error out of cheese'],
  ['#defnie A', 'unknown directive'],
  ['a\n#version 330', 'must come before'],
  ['#version 331', 'no GLSL version 331'],
  ['#version 300', "expected 'es'"],
  ['/* a', 'not closed'],
])('refuses %j', (text, message) => {
  expect(errorsOf(() => run(text))[0].message).toContain(message);
});
