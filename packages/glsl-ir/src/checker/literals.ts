import { numericType, type BaseType, type NumericType } from '@tepui/core';
import { encodeFloat } from '@tepui/nir';
import type { Expression } from '../ir/index.js';
import { features } from '../language/features.js';
import { keywords } from '../language/keywords.js';
import { parseInteger, plainDecimal } from '../source/number.js';
import type { Token } from '../source/token.js';
import { constant } from './constants.js';
import type { Context } from './context.js';
import { intType } from './types.js';

// prettier-ignore
const suffixes: Readonly<Record<string, BaseType>> = {
  u: 'uint', l: 'int64', ul: 'uint64', s: 'int16', us: 'uint16', f: 'float', lf: 'double', hf: 'float16',
};

const floating = /^((?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][+-]?\d+)?)(f|F|lf|LF|hf|HF)?$/;
/** One that is sure to fit in 32 bits, and so needs no `bigint`. */
const smallInteger = /^(?:0x[\da-f]{1,8}|[1-9]\d{0,8}|0)u?$/i;
const floatType = numericType('float');

export function numberLiteral(c: Context, token: Token): Expression {
  const { text } = token;
  const plain = plainDecimal(text);
  if (plain !== undefined) {
    const isFloat = text.includes('.');
    return constant(isFloat ? floatType : intType, [isFloat ? encodeFloat(plain, 32) : plain | 0], token);
  }
  if (smallInteger.test(text)) {
    const type = /u$/i.test(text) ? suffixedType(c, token, 'u') : intType;
    return constant(type, [parseInt(text)], token);
  }
  const float = floating.exec(text);
  if (float) {
    const type = float[2] ? suffixedType(c, token, float[2].toLowerCase()) : floatType;
    return constant(type, [encodeFloat(Number(float[1]), type.bitSize)], token);
  }
  const { value, decimal, suffix } = parseInteger(text) ?? c.fail(token, `'${text}' is not a valid number`);
  const type = suffix ? suffixedType(c, token, suffix) : intType;
  const bits = BigInt.asUintN(type.bitSize, value);
  if (bits !== value) {
    const message = `'${text}' does not fit in ${type.bitSize} bits`;
    if (c.language.atLeast(130, 300)) c.error(token, message);
    else c.reporter.warn(token, message);
  } else if (decimal && type.class === 'int' && value > 1n << BigInt(type.bitSize - 1)) {
    c.reporter.warn(token, `'${text}' is too large for '${type.name}', and becomes negative`);
  }
  return constant(type, [type.bitSize === 64 ? bits : Number(bits)], token);
}

function suffixedType(c: Context, token: Token, suffix: string): NumericType {
  const type = numericType(suffixes[suffix]);
  if (suffix === 'f') {
    c.tolerate(features.floatSuffix, token);
    return type;
  }
  const gate = suffix === 'u' ? features.integerOperators : keywords().get(type.name)?.gate;
  if (gate && !c.has(gate)) c.error(token, c.refusal(`the suffix '${suffix}'`, gate));
  return type;
}
