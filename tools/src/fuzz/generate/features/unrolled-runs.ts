/** What unrolling leaves in compute kernels: runs of like statements, which differ in a constant. */
import { numericType } from '@tepui/core';
import { times } from '../../random.js';
import { inputCount } from '../shader-writer.js';
import { hashed, type Site } from './feature.js';

/** Each makes one statement. `uniform` makes an integer that is the same in all lanes. */
export function unrolledRuns({ random, expressions }: Site, uniform: () => string): (() => string)[] {
  const [int, uint, bool] = [numericType('int'), numericType('uint'), numericType('bool')];
  const run = (step: (i: number) => string): string => times(random.between(3, 6), step).join(' ');
  const anyInput = (): string => `inputs[${random.pick([uniform(), 'given.x'])} & ${inputCount - 1}]`;

  const strides = (): string => {
    const [stride, base, step] = [uniform(), uniform(), random.pick([1, 2, 64])];
    const products = run((i) => hashed(`((${base} + (row + ${i * step}) * ${stride} + column) ^ ${i})`));
    return `{ int row = ${expressions.of(int, 1)}, column = given.y; ${products} }`;
  };
  const splitLanes = (): string => {
    const [step, bits] = [random.pick([24, 32, 64]), random.between(3, 7)];
    const index = (i: number): string => `(gl_LocalInvocationIndex + ${i * step}u)`;
    return run((i) => hashed(`int((${index(i)} >> ${bits}) * 77u + (${index(i)} & ${2 ** bits - 1}u))`));
  };
  const components = (): string =>
    run(() => `{ ivec4 v = ${anyInput()}; ${hashed(`v[${expressions.of(int, 1)} & ${random.pick([1, 3, 3])}]`)} }`);
  const rotations = (): string => {
    const shifts = (count: number) => `(v << ${count} | ${random.pick(['v', 'w'])} >> ${32 - count - random.below(2)})`;
    const uses = run(() => hashed(`int${shifts(random.between(1, 30))}`));
    return `{ uint v = ${expressions.of(uint, 1)}, w = uint(given.z); ${uses} }`;
  };
  /** Its numbers are small and whole, so every sum is exact. */
  const elimination = (): string => {
    const columns = times(random.between(2, 5), (i) => `x${i}`);
    const factors = columns.map((x, i) => `float ${x} = float((given.x >> ${3 * i}) & 7);`).join(' ');
    const row = (): string => {
      const terms = columns.map((x, i) => ` - float(a[${i % 4}] & 7) * ${x}`).join('');
      return `{ ivec4 a = ${anyInput()}; float sum = float(a.x & 63)${terms}; ${hashed('int((sum + sum) * 0.5)')} }`;
    };
    return `{ ${factors} ${times(random.between(4, 12), row).join(' ')} }`;
  };
  const eitherSide = (): string => {
    const side = (): string => `scratchpad[lane] += at == 1 ? given.x : at == 2 ? given.y : ${uniform()};`;
    const condition = expressions.of(bool, 1);
    return `{ int at = ${expressions.of(int, 1)} & 3; if (${condition}) { ${side()} } else { hash++; ${side()} } }`;
  };
  return [strides, splitLanes, components, rotations, elimination, eitherSide];
}
