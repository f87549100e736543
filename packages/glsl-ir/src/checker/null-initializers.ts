/** `= {}`, of `GL_EXT_null_initializer`. */
import { isNumeric, memberCount, memberType, scalarCount, type Bits, type Type } from '@tepui/core';
import type { Expression } from '../ir/index.js';
import { features } from '../language/features.js';
import type { Token } from '../source/token.js';
import { constant } from './constants.js';
import { checkComponentCount } from './constructors.js';
import type { Context } from './context.js';
import { quoted } from './types.js';

const nulls = new WeakSet<Expression>();

export const isNull = (initializer: Expression): boolean => nulls.has(initializer);

export function nullValue(c: Context, at: Token, type: Type): Expression {
  c.require(features.nullInitializers, at);
  checkComponentCount(c, at, type);
  const zeros = (part: Type): Bits[] => {
    if (isNumeric(part)) return Array<Bits>(scalarCount(part)).fill(part.bitSize === 64 ? 0n : 0);
    if (memberCount(part) === 0) c.fail(at, `${quoted(part)} has no null value`);
    return Array.from({ length: memberCount(part) }, (_, i) => zeros(memberType(part, i))).flat();
  };
  const value = constant(type, zeros(type), at);
  nulls.add(value);
  return value;
}
