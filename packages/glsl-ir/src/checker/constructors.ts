/** Constructors and initialiser lists. */
import {
  arrayType,
  isNumeric,
  memberCount,
  memberType,
  scalarCount,
  type ImageType,
  type NumberClass,
  type NumericType,
  type Type,
} from '@tepui/core';
import { isSmallFloat } from '@tepui/core/unstable';
import { cooperative } from '@tepui/nir/unstable';
import type { Construct, Expression } from '../ir/index.js';
import { features } from '../language/features.js';
import { defaultSourceLimits } from '../options.js';
import type { Token } from '../source/token.js';
import { folded, isConstant } from './constants.js';
import type { Context } from './context.js';
import { convertTo } from './conversions.js';
import { constructedMatrix } from './cooperative-types.js';
import { containsOpaque, isUnsized, quoted, sizedLike } from './types.js';

export function constructed(c: Context, at: Token, type: Type, operands: Expression[]): Expression {
  if (operands.length === 0) c.fail(at, `the constructor of ${quoted(type)} needs arguments`);
  if (type.kind === 'array') c.require(features.arrayValues, at, 'constructing an array');
  if (type.kind === 'array' || type.kind === 'struct') return aggregate(c, at, type, operands);
  if (cooperative.isMatrix(type)) return constructedMatrix(c, at, type, operands);
  const [first] = operands;
  const castsAddress = operands.length === 1 && (type.kind === 'pointer' || first.type.kind === 'pointer');
  if (castsAddress && isAddress(type) && isAddress(first.type)) {
    return { kind: 'construct', type, location: at, operands };
  }
  if (type.kind === 'abstract' && type.name === 'acceleration-structure') {
    if (operands.length > 1 || !isNumeric(first.type) || !isAddress(first.type))
      c.fail(at, `the constructor of ${quoted(type)} takes a 'uint64_t' or a 'uvec2'`);
    return { kind: 'construct', type, location: at, operands };
  }
  if (type.kind === 'image' && type.usage === 'combined') return combinedSampler(c, at, type, operands);
  if (!isNumeric(type)) c.fail(at, `cannot construct ${quoted(type)} from ${quoted(first.type)}`);
  checkComponents(c, at, type, operands);
  return construct(type, at, operands);
}

function construct(type: Type, location: Token, operands: Expression[]): Expression {
  const node: Construct = { kind: 'construct', type, location, operands };
  return operands.every(isConstant) ? folded(node) : node;
}

function isAddress(type: Type): boolean {
  return type.kind === 'pointer' || (isNumeric(type) && (type.name === 'uint64_t' || type.name === 'uvec2'));
}

function combinedSampler(c: Context, at: Token, type: ImageType, operands: Expression[]): Expression {
  c.require(features.separateSamplers, at);
  const texture: ImageType = { ...type, usage: 'texture', shadow: false };
  if (operands.length !== 2 || quoted(operands[0].type) !== quoted(texture) || operands[1].type.kind !== 'sampler') {
    c.fail(at, `the constructor of ${quoted(type)} takes a ${quoted(texture)} and a 'sampler'`);
  }
  return { kind: 'construct', type, location: at, operands };
}

function convertsExplicitly(from: NumberClass, to: NumberClass): boolean {
  return !(from === 'bool' && isSmallFloat(to)) && !(to === 'bool' && isSmallFloat(from));
}

function checkComponents(c: Context, at: Token, type: NumericType, operands: readonly Expression[]): void {
  const needed = type.rows * type.columns;
  let given = 0;
  for (const { type: part, location } of operands) {
    if (!isNumeric(part) || !convertsExplicitly(part.class, type.class))
      c.fail(location, `cannot construct ${quoted(type)} from ${quoted(part)}`);
    if (given >= needed) c.fail(location, `too many arguments for the constructor of ${quoted(type)}`);
    if (type.kind === 'matrix' && part.kind === 'matrix') {
      if (operands.length > 1) c.fail(location, 'a matrix that constructs a matrix must be the only argument');
      c.require(features.matrixFromMatrix, at);
      return;
    }
    given += part.rows * part.columns;
  }
  if (given > 1 && given < needed) {
    c.fail(at, `the constructor of ${quoted(type)} needs ${needed} components, but is given ${given}`);
  }
}

/** A value from one operand for each of its members. An array takes the sizes that it lacks from them. */
export function aggregate(c: Context, at: Token, declared: Type, operands: Expression[]): Expression {
  const type = isUnsized(declared) ? sizedLike(declared, arrayType(operands[0].type, operands.length)) : declared;
  const count = memberCount(type);
  if (containsOpaque(type)) c.fail(at, `cannot construct the opaque type ${quoted(type)}`);
  if (type.kind === 'array' && type.specLength) {
    c.fail(at, 'cannot construct an array whose size is a specialization constant');
  }
  if (operands.length !== count) {
    c.fail(at, `${quoted(type)} needs ${count} value${count === 1 ? '' : 's'}, but is given ${operands.length}`);
  }
  const members = operands.map((operand, i) => {
    if (isUnsized(operand.type)) c.fail(operand.location, 'an array with no size cannot be used as a whole');
    const purpose = type.kind === 'struct' ? `for the field '${type.fields[i].name}'` : 'for an element';
    return convertTo(c, operand, memberType(type, i), operand.location, purpose);
  });
  checkComponentCount(c, at, type);
  return construct(type, at, members);
}

/** A constant that holds the one before it twice doubles in size, so a short source could exhaust memory. */
export function checkComponentCount(c: Context, at: Token, type: Type): void {
  const most = c.options.limits?.tokens ?? defaultSourceLimits.tokens;
  if (scalarCount(type) > most) {
    c.reporter.stop('limit', at, `this value has more than the limit of ${most} components`);
  }
}
