/** What docs/memory.md promises a compute shader. `lanes` is how many invocations it has in all. */
import { arrayType, numericType, typeName } from '@tepui/core';
import { times } from '../../random.js';
import { Binding, workgroupCount } from '../bindings.js';
import { hashed, type Feature, type Site } from './feature.js';

const sixteenBytes = [
  numericType('int', 4),
  numericType('uint', 4),
  arrayType(numericType('int', 2), 2),
  arrayType(numericType('uint'), 4),
];

/** Views of one buffer, in which each invocation has its own 16 bytes. */
export function aliasedBuffers({ random, traits, expressions, statements }: Site, lanes: number): Feature {
  const oneBinding = random.chance(0.5);
  // Vulkan may take a `readonly` buffer as unchanging, if it is written through another binding.
  const mayBeReadonly = oneBinding || traits.api === 'opengl';
  const views = times(random.between(2, 3), (i) => {
    const type = random.pick(sixteenBytes);
    const writable = i === 0 || !mayBeReadonly || random.chance(0.5);
    const binding = oneBinding || i % 2 === 0 ? Binding.cells : Binding.cellsAgain;
    const qualifiers = `${writable ? '' : 'readonly'} ${random.pick(['', '', '', 'coherent', 'volatile'])}`;
    const block = `View${i} { ${typeName(arrayType(type, lanes))} view${i}; }`;
    const text = `layout(binding = ${binding}, std430) ${qualifiers} buffer ${block};`;
    return { declaration: { text }, place: { text: `view${i}[lane]`, type, writable } };
  });
  const places = views.map(({ place }) => place);
  expressions.places.push(...places);
  const access = () => {
    const place = random.pick(places);
    return place.writable && random.chance(0.5) ? statements.assign(place) : statements.observe(place);
  };
  return {
    globals: views.map(({ declaration }) => declaration),
    statement: () => ({ text: '{', body: times(random.between(3, 6), access), end: '}' }),
  };
}

/** The largest that a route has. */
const subgroupSize = 64;
export const twoSubgroups = subgroupSize + 8;

/** One subgroup waits until an invocation of the other has left it a value. */
export function waitingLoop({ random, expressions }: Site): Feature {
  const qualifiers = random.pick(['volatile', 'coherent volatile', 'coherent']);
  const [onBlock, onMembers] = random.chance(0.5) ? [qualifiers, ''] : ['', qualifiers];
  const block = `Mail { ${onMembers} int flags[${workgroupCount}], letters[${workgroupCount}]; }`;
  const [flag, letter, sent] = ['flags[gl_WorkGroupID.x]', 'letters[gl_WorkGroupID.x]', 0x5e271e77];
  const writer = random.pick([random.below(subgroupSize), random.between(subgroupSize, twoSubgroups - 1)]);
  const readers = `gl_LocalInvocationIndex ${writer < subgroupSize ? '>=' : '<'} ${subgroupSize}u`;
  const wait = random.pick([
    `while (${flag} != ${sent}) {}`,
    `for (;;) if (${flag} == ${sent}) break;`,
    `int seen; do { seen = ${flag}; } while (seen != ${sent});`,
    `while (atomicOr(${flag}, 0) != ${sent}) {}`,
  ]);
  const handOver = () => {
    const send = `${letter} = ${expressions.of(numericType('int'))}; memoryBarrierBuffer(); ${flag} = ${sent};`;
    const receive = `${wait} memoryBarrierBuffer(); ${hashed(letter)}`;
    return { text: `if (gl_LocalInvocationIndex == ${writer}u) { ${send} } if (${readers}) { ${receive} }` };
  };
  return {
    globals: [{ text: `layout(binding = ${Binding.mail}, std430) ${onBlock} buffer ${block};` }],
    steps: [handOver],
  };
}
