/** What compute kernels are made of: long loops over memory, guarded steps, tickets from a counter, and shared tiles. */
import { numericType } from '@tepui/core';
import { times } from '../../random.js';
import { Binding, workgroupCount } from '../bindings.js';
import { inputCount } from '../shader-writer.js';
import type { Statement } from '../statements.js';
import { fill, hashed, type Feature, type Site } from './feature.js';
import { unrolledRuns } from './unrolled-runs.js';

/** `$u` is the same in all lanes. */
const uniformTests = [
  '$u < $u',
  '$u >= $u',
  '$u == $u',
  '$u != 0',
  'uint($u) <= uint($u)',
  '($u & 4) == 0',
  '($u & 1) != 0',
];
const tileColumns = 6;

export function kernelIdioms(site: Site, lanes: number): Feature {
  const { random, expressions } = site;
  const [int, bool] = [numericType('int'), numericType('bool')];
  const size = lanes / workgroupCount;
  const uniform = (): string => `inputs[${random.below(4)}].${expressions.swizzle(4, 1)}`;
  const test = (): string =>
    random.chance(0.15) ? expressions.of(bool, 1) : fill(random.pick(uniformTests), { u: uniform });
  const chain = (depth: number): string =>
    depth === 0
      ? `(${test()})`
      : `${random.pick(['', '', '!'])}(${chain(depth - 1)} ${random.pick(['&&', '||'])} ${chain(random.below(depth))})`;

  const longLoop = (): string => {
    const step = hashed(`inputs[(k + ${random.pick(['0', 'given.x'])}) & ${inputCount - 1}].x`);
    return `for (int k = ${random.below(3)}; k < ${random.between(66, 80)}; k += ${random.pick([1, 1, 2])}) ${step}`;
  };
  const guardedSteps = (): string => {
    const address = `(given.x * ${uniform()} + given.y)`;
    const step = (i: number): string => `if (${expressions.of(bool, 1)}) scratchpad[lane] += ${address} + ${i};`;
    return times(random.between(2, 4), step).join(' ');
  };
  const decision = (): string => `if (${chain(random.between(1, 3))}) scratchpad[lane] ^= ${expressions.of(int, 1)};`;

  /** In whatever order the lanes come, their tickets tile one range, and so these differences have one sum. */
  const ticket = (): Statement => {
    const amount = random.pick(['1', `(${uniform()} & 7)`, '(given.x & 7)']);
    const drawn = `int n = ${amount}, t = atomicAdd(counter, n); atomicAdd(proof, (t + n) * (t + n) * (t + n) - t * t * t);`;
    return { text: `if (${expressions.of(bool, 1)}) { ${drawn} }` };
  };

  const exchange = (): Statement => {
    const stride = random.pick([1, size, 64]);
    const cell = (owner: string, column: number): string =>
      `tile[${owner} * ${stride === 1 ? tileColumns : 1}u + ${column * Math.max(stride, stride === 1 ? 1 : size)}u]`;
    const round = (): string => {
      const other = `((gl_LocalInvocationIndex + ${random.between(1, 40)}u) % ${size}u)`;
      const stores = times(tileColumns, (column) => `${cell('gl_LocalInvocationIndex', column)} = hash + ${column};`);
      return `${stores.join(' ')} barrier(); ${times(random.between(1, 4), () => hashed(cell(random.pick([other, '0u']), random.below(tileColumns)))).join(' ')} barrier();`;
    };
    return { text: times(2, round).join(' ') };
  };

  /** Stores that share a uniform address. All lanes write the same values. */
  const uniformStores = (): Statement => {
    const [at, value] = [`(${uniform()} & 3)`, uniform()];
    const row = (i: number): string => `rows[gl_WorkGroupID.x][${at} + ${i}]`;
    const stores = times(
      4,
      (i) => `${i > 0 ? `if (${fill(random.pick(uniformTests), { u: uniform })}) ` : ''}${row(i)} = ${value} + ${i};`,
    );
    return { text: stores.join(' ') };
  };
  const runs = unrolledRuns(site, uniform);
  const anyRun = (): Statement => ({ text: random.pick(runs)() });

  return {
    globals: [
      {
        text: `layout(binding = ${Binding.tickets}, std430) buffer Tickets { int counter, proof, scratchpad[${lanes}], rows[${workgroupCount}][8]; };`,
      },
      { text: `shared int tile[${tileColumns * Math.max(size, 64)}];` },
    ],
    statement: () => (random.chance(0.25) ? ticket() : { text: random.pick([longLoop, guardedSteps, decision])() }),
    steps: [anyRun, anyRun, ...[exchange, uniformStores].filter(() => random.chance(0.5))],
  };
}
