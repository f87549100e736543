import { numericType } from '@tepui/core';
import { times, type Random } from '../../random.js';
import { allBases, type Base } from '../types.js';
import { hashed, type Feature, type Site } from './feature.js';

/** A specialization constant, and the value that a run gives it. */
export interface Constant {
  readonly id: number;
  readonly base: Base;
  readonly value: number;
}

const values: Readonly<Record<Base, (random: Random) => number>> = {
  int: (random) => random.integer(),
  uint: (random) => random.integer() >>> 0,
  float: (random) => random.between(-64, 64),
  bool: (random) => random.below(2),
};

const literals: Readonly<Record<Base, (value: number) => string>> = {
  int: (value) => `0x${(value >>> 0).toString(16)}`,
  uint: (value) => `${value}u`,
  float: (value) => value.toFixed(1),
  bool: (value) => String(value !== 0),
};

/** Each is positive once `extent` is set. The last is zero under one of its defaults. */
const lengths = ['extent', 'extent + 1', 'extent > 3 ? 2 : extent', 'extent / 2'];

/** Constants as operands, and as the length of arrays that are passed to functions. It adds to `constants`. */
export function specialization({ random, expressions }: Site, constants: Constant[]): Feature {
  let nextId = 1;
  const declare = (base: Base, name: string, initial: number, value: number | undefined) => {
    const id = (nextId += random.between(1, 3));
    if (value !== undefined) constants.push({ id, base, value });
    expressions.places.push({ text: name, type: numericType(base), uniform: true });
    return { text: `layout(constant_id = ${id}) const ${base} ${name} = ${literals[base](initial)};` };
  };
  const operands = times(random.between(1, 4), (i) => {
    const base = random.pick(allBases);
    return declare(base, `c${i}`, values[base](random), random.chance(0.8) ? values[base](random) : undefined);
  });
  const extent = declare('int', 'extent', random.between(1, 4), random.between(2, 6));

  const element = numericType('int', random.pick([1, 1, 3]));
  const isWrapped = random.chance(0.3);
  const [declared, array] = isWrapped ? ['Sized sized', 'sized.items'] : [`${element.name} sized[N]`, 'sized'];
  const each = `for (int k = 0; k < ${random.pick(['N', `${array}.length()`])}; k++)`;
  const functions = [
    `const int N = ${random.pick(lengths)};`,
    ...(isWrapped ? [`struct Sized { ${element.name} items[N]; };`] : []),
    `void fillAll(out ${declared}, ${element.name} x) { ${each} ${array}[k] = x + k; }`,
    `void scaleAll(inout ${declared}, ${element.name} x) { ${each} ${array}[k] *= x; }`,
    `void observeAll(${declared}) { ${each} ${hashed(`int(${array}[k])`)} }`,
  ];
  const any = (): string => expressions.of(element, 1);
  const item = (): string => `${array}[${expressions.of(numericType('uint'), 1)} % uint(N)]`;
  const uses = [() => `scaleAll(sized, ${any()});`, () => `${item()} = ${any()};`, () => hashed(`int(${item()})`)];
  return {
    globals: [...operands, extent, ...functions.map((text) => ({ text }))],
    statement: () => ({
      text: `{ ${declared}; fillAll(sized, ${any()});`,
      body: [...times(random.below(3), () => ({ text: random.pick(uses)() })), { text: 'observeAll(sized);' }],
      end: '}',
    }),
  };
}
