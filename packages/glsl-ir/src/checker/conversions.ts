/** Implicit conversions. */
import { isNumeric, numericType, type BaseType, type NumericType, type SourceLocation, type Type } from '@tepui/core';
import { isSmallFloat, isSpecSized, sameType } from '@tepui/core/unstable';
import type { Convert, Expression } from '../ir/index.js';
import { features, type Feature } from '../language/features.js';
import type { Language } from '../language/language.js';
import { folded, isConstant } from './constants.js';
import type { Context } from './context.js';
import { quoted } from './types.js';

/** The feature under which one base type converts to another, if any does. */
function conversionFeature(from: NumericType, to: NumericType): Feature | undefined {
  if (from.class === 'bool' || to.class === 'bool' || to.bitSize < from.bitSize) return undefined;
  if (isSmallFloat(from.class) || isSmallFloat(to.class)) {
    const widens =
      isSmallFloat(from.class) && to.bitSize > from.bitSize && (to.class === 'float' || to.class === 'bfloat16');
    return widens ? features.implicitConversions : undefined;
  }
  if (to.class !== 'float' && from.class === 'float') return undefined;
  if (to.class === 'int' && to.bitSize === from.bitSize) return undefined;
  if (from.base === 'int' && to.base === 'uint') return features.intToUint;
  if (from.base === 'uint' && to.base === 'int64') return features.explicitTypeConversions;
  return features.implicitConversions;
}

export function baseConverts(language: Language, from: NumericType, to: NumericType): boolean {
  const feature = from.base === to.base ? undefined : conversionFeature(from, to);
  return feature !== undefined && (language.allows(feature) || language.allows(features.explicitTypeConversions));
}

export function converts(language: Language, from: Type, to: Type): boolean {
  if (!isNumeric(from) || !isNumeric(to)) return false;
  return from.rows === to.rows && from.columns === to.columns && baseConverts(language, from, to);
}

export function convertBase(operand: Expression, base: BaseType): Expression {
  const { type: from, location } = operand;
  if (!isNumeric(from) || from.base === base) return operand;
  const node: Convert = { kind: 'convert', type: numericType(base, from.rows, from.columns), location, operand };
  return isConstant(operand) ? folded(node) : node;
}

/** `value` as a `type`, if it is one or converts to one. */
export function tryConvert(c: Context, value: Expression, type: Type): Expression | undefined {
  if (value.type === type) return value;
  if (!isNumeric(type)) return sameType(value.type, type) ? value : undefined;
  return converts(c.language, value.type, type) ? convertBase(value, type.base) : undefined;
}

/** `purpose` completes "cannot convert A to B". */
export function convertTo(c: Context, value: Expression, type: Type, at: SourceLocation, purpose: string): Expression {
  return (
    tryConvert(c, value, type) ??
    c.fail(
      at,
      `cannot convert ${quoted(value.type)} to ${quoted(type)} ${purpose}`,
      conversionHint(c, value.type, type),
    )
  );
}

/** Says which version would make a conversion, or how to write it. */
export function conversionHint(c: Context, from: Type, to: Type): string | undefined {
  if (isSpecSized(from) || isSpecSized(to)) return 'a size that is a specialization constant matches only itself';
  if (!isNumeric(from) || !isNumeric(to) || from.rows !== to.rows || from.columns !== to.columns) return undefined;
  const feature = from.base === to.base ? undefined : conversionFeature(from, to);
  return feature ? c.refusal(feature.description, feature) : `a constructor converts explicitly: ${to.name}(...)`;
}
