import { numericType } from '@tepui/core';
import { Binding } from '../bindings.js';
import { hashed, type Feature, type Site } from './feature.js';

const int = numericType('int');
/** More than any loop's counter, which can therefore be an index as it is. */
const tableCount = 8;

/** An array of buffers, indexed by any value, and by counters of loops that invocations leave at different times. */
export function descriptorArrays({ random, expressions, statements, stage }: Site, lanes = 0): Feature {
  const kind = random.pick(stage === 'comp' ? ['uniform', 'readonly buffer', 'buffer'] : ['uniform']);
  const isWritable = kind === 'buffer';
  const block = `Table { ivec4 row; ${isWritable ? `uint cells[${lanes}];` : ''} } tables[${tableCount}]`;
  const table = (index: string): string => `tables[nonuniformEXT(${index})]`;
  const read = (index: string): string => `${table(index)}.row[${random.below(4)}]`;
  const accesses = [
    (index: string) => hashed(read(index)),
    (index: string) => `${table(index)}.cells[lane] ^= uint(hash);`,
    (index: string) => hashed(`int(atomicAdd(${table(index)}.cells[lane], 3u))`),
  ];
  return {
    extensions: ['GL_EXT_nonuniform_qualifier'],
    globals: [{ text: `layout(binding = ${Binding.tables}, std140) ${kind} ${block};` }],
    forms: { int: (depth) => read(`${expressions.of(int, depth)} & ${tableCount - 1}`) },
    compound: (context) => statements.loop(context, isWritable ? random.pick(accesses) : accesses[0]),
  };
}
