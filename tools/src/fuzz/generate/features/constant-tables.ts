/** Arrays of constants, large and small, that are read at any index. Now and then one is written to, and so is no table. */
import { arrayType, memberCount, memberType, numericType, typeName, type Type } from '@tepui/core';
import { times } from '../../random.js';
import type { Statement } from '../statements.js';
import { allBases } from '../types.js';
import type { Feature, Site } from './feature.js';

export function constantTables({ random, traits, expressions, statements }: Site): Feature {
  const literal = (type: Type, bits: number): string => {
    if (type.kind !== 'scalar')
      return `${typeName(type)}(${times(memberCount(type), (i) => literal(memberType(type, i), bits)).join(', ')})`;
    if (type.base === 'float') return `${random.between(-64, 64)}.0`;
    return `${type.name}(0x${(random.word() >>> (32 - bits)).toString(16)}u)`;
  };
  const tables = times(random.between(1, 2), (i) => {
    const element = numericType(random.pick(allBases), random.pick([1, 1, 1, 2, 3, 4]));
    const row = random.chance(0.2) ? arrayType(element, random.between(2, 3)) : element;
    const type = arrayType(row, random.between(3, traits.forVc4 ? 8 : random.pick([8, 16, 40])));
    return { text: `constants${i}`, type, writable: random.chance(0.15) };
  });
  expressions.places.push(...tables);
  const access = (): Statement => {
    const table = random.pick(tables);
    if (table.writable && random.chance(0.3)) return statements.assign(table);
    const index = `${expressions.of(numericType('uint'), 1)} % ${memberCount(table.type)}u`;
    return statements.observe({ text: `${table.text}[${index}]`, type: memberType(table.type, 0) });
  };
  return {
    globals: tables.map(({ text, type, writable }) => ({
      text: `${writable ? '' : 'const '}${typeName(type)} ${text} = ${literal(type, random.pick([1, 2, 4, 8, 32]))};`,
    })),
    statement: access,
  };
}
