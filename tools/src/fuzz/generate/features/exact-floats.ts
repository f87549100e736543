/**
 * Arithmetic in which any fusing or regrouping shows, on the way to a `precise` or `invariant` value. It gets there
 * through plain variables, calls, and the conditions of branches and jumps, and has no other effect.
 */
import { times } from '../../random.js';
import { Binding } from '../bindings.js';
import type { Statement } from '../statements.js';
import { fill, hashed, type Feature, type Site } from './feature.js';
import { anyElement } from './float-inputs.js';

/** Zero as written, and a product's rounding error if either product is fused. */
const residue = '(fine$E * fine$F - fineTwin$E * fineTwin$F)';

/** `$v` is any value, and `$e` and `$f` are subscripts. Only inputs are multiplied, so that nothing underflows. */
// prettier-ignore
const values = [
  '($v + $v)', '($v - $v)', '(($v + $V) - $V)', '(fine$e * fine$e + $v)', '($v - fine$e * (fine$e + fine$e))',
  '(fine$e * 3.0 * 0.1)', '(fine$E * fine$e + fine$E * fine$e)', '($V - floor($V))',
  '(fine$E * fine$F - floor(fine$E * fine$F))', 'abs($v)', 'max($v, $v)', '($c ? $v : $v)',
];
const conditions = [`(${residue} > 0.0)`, `(${residue} == 0.0)`, '($v < $v)', '((given.y & 1) == 0)'];
const temporaries = ['t0', 't1'];

/** The vertex shader's output that is `invariant`. */
export const invariantOutput = 'steady';

/** `lanes` is how many invocations a compute shader has. */
export function exactFloats({ random, stage }: Site, lanes = 0): Feature {
  const subscript = (): string => anyElement(random);
  const input = (): string => `fine${subscript()}`;
  // From zero, a sum keeps the last bit of its first term.
  const initial = (): string => (random.chance(0.6) ? '0.0' : input());
  const expand = (forms: readonly string[], depth: number): string =>
    fill(random.pick(forms), {
      v: () => value(depth - 1),
      e: subscript,
      f: subscript,
      c: () => expand(conditions, depth - 1),
    });
  const value = (depth: number): string =>
    depth > 0 ? expand(values, depth) : random.chance(0.3) ? random.pick(temporaries) : input();

  function block(sink: string, depth: number, jumps: readonly string[]): Statement[] {
    const nested = (text: string, ...more: string[]): Statement => ({
      text: expand([text], 1),
      body: block(sink, depth - 1, [...jumps, ...more]),
      end: '}',
    });
    const simple = [
      () => ({ text: `${random.pick(temporaries)} = ${value(1)};` }),
      () => ({ text: `${sink} -= ${value(2)};` }),
      ...jumps.map((jump) => () => ({ text: expand([`if ($c) ${jump};`], 1) })),
    ];
    const compound = [
      () => nested('if ($c) {'),
      () => nested('for (int k = 0; k < 2; k++) {', 'break', 'continue'),
      () => nested('for (int k = 0; k < 2 && $c; k++) {', 'break', 'continue'),
      () => nested('switch (int($c)) { case 1:', 'break'),
    ];
    const others = times(random.between(1, 2), () =>
      random.pick(depth > 0 && random.chance(0.6) ? compound : simple)(),
    );
    return [...others, { text: `${sink} += ${value(random.below(2))};` }];
  }

  const region = (opening: string, sink: string, end: string, ...jumps: string[]): Statement => ({
    text: `${opening} float ${temporaries.map((name) => `${name} = ${input()}`).join(', ')};`,
    body: block(sink, random.between(0, 2), jumps),
    end,
  });

  const member = `layout(binding = ${Binding.exactResults}, std430) buffer Exact { precise float exact[${lanes}]; };`;
  const [lasting, declaration] = {
    comp: ['exact[lane]', member],
    vert: [invariantOutput, `invariant ${invariantOutput};`],
    frag: ['total', 'precise float total;'],
  }[stage];
  const globals: Statement[] = [{ text: declaration }];

  /** Defines a function, and gives the statement that `use` makes of its name. */
  function called(define: (name: string) => Statement, use: (name: string) => string): Statement {
    const name = `exact${globals.length}`;
    globals.push(define(name));
    return { text: use(name) };
  }
  const returning = (type: string) => (name: string) =>
    region(`${type} ${name}() { float p = ${initial()};`, 'p', 'return p; }', 'return p');
  const observed = hashed('bitsOf(p)');
  const ways = [
    () => region(`{ precise float p = ${initial()};`, 'p', `${observed} }`),
    () => region('{', lasting, '}'),
    () => called(returning('precise float'), (name) => `{ float p = ${name}(); ${observed} }`),
    () => called(returning('float'), (name) => `{ precise float p = ${name}(); ${observed} }`),
    () =>
      called(
        (name) => region(`void ${name}() {`, lasting, '}', 'return'),
        (name) => `${name}();`,
      ),
    () =>
      called(
        (name) => region(`void ${name}(precise inout float p) {`, 'p', '}', 'return'),
        (name) => `{ float p = ${initial()}; ${name}(p); ${observed} }`,
      ),
  ];
  return {
    globals,
    start: `${lasting} = ${input()};`,
    end: stage === 'frag' ? hashed(`bitsOf(${lasting})`) : '',
    statement: () => random.pick(ways)(),
  };
}
